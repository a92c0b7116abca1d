"""`docbudget add`, and the builds and servers that follow an environment."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest

from search import DocSearch
from search.errors import InputError
from search.index.installed import outdated_packages
from search.index.layout import current_generation
from search.index.snapshot import Snapshot
from search.tools.teaching import contents
from tests.code.support import SITE, distribution, node_package
from tests.support import environment, wait_until, write_files

KILN = {"kiln/__init__.py": "def preheat(hours):\n    'Dries the clay.'"}
TYPES = {"index.d.ts": "/** Turns it. */\nexport declare function spin(): void;"}


@pytest.fixture(autouse=True)
def no_active_environment(monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def add(docbudget):
    return lambda *flags: json.loads(docbudget("add", "--json", *flags))


@pytest.fixture
def build(docbudget):
    return lambda *flags: json.loads(docbudget("build", "--json", *flags))


def first_link(query):
    return DocSearch.open(".docbudget").search(query).excerpts[0].url


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": "[project]\ndependencies = ['Kiln[gas] >=2 ; os_name != \"nt\"']"},
        {
            "pyproject.toml": "[tool.poetry.dependencies]\npython = '3'\nkiln = '2'",
            "requirements.txt": "brick",
        },
        {
            "pyproject.toml": "[tool.uv.workspace]\nmembers = ['a*']",
            "app/pyproject.toml": "project.dependencies = ['kiln']",
        },
        {
            "requirements.txt": "\ufeff-r more.txt\r\n-r requirements.txt\r\n./local\r\n",
            "more.txt": "kiln @ file:///k",
        },
        {"requirements.txt": "kiln==2.7 # pinned\r\n".encode("utf-16")},
        {
            "requirements.txt": "brick==1 \\\n  --hash=sha256:0\n  # via kiln\n"
            "kiln==2\n  # via\n  #   -r requirements.in"
        },
        {"requirements.txt": "-e git+https://example.com/k.git#egg=kiln"},
    ],
)
def test_only_direct_dependencies_are_added(here, add, files):
    write_files(here, files | distribution(KILN) | distribution({"brick.py": ""}, "brick"))
    assert add() == {"added": ["pypi:kiln"], "installed": {"pypi:kiln": "2.7"}, "fetch": [], "warnings": []}


def test_the_config_keeps_its_text_and_names_no_machine(here, add):
    mine = '# Mine\n[[source]]\npath = "docs"\n'
    metadata = "Project-URL: Documentation, https://kiln.example/a b\n"
    write_files(here, {"docbudget.toml": mine} | distribution(KILN, metadata=metadata))
    assert add("pypi:Kiln")["fetch"] == ["docbudget fetch 'https://kiln.example/a b' --name kiln"]
    assert add("pypi:kiln")["added"] == []
    text = (here / "docbudget.toml").read_text()
    assert text.startswith(mine)
    assert tomllib.loads(text)["source"][1:] == [{"name": "kiln", "package": "pypi:kiln"}]


def test_development_dependencies_are_named_and_added_on_request(here, docbudget, add):
    manifest = {"dependencies": {"wheel": "1"}, "devDependencies": {"@types/wheel": "1", "jig": "1"}}
    write_files(
        here,
        {"package.json": json.dumps(manifest)} | node_package(TYPES, "wheel") | node_package(TYPES, "jig"),
    )
    assert "(--dev adds them): jig\n" in docbudget("add")
    assert add("--dev")["added"] == ["npm:jig"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "states a dependency"),
        (["kiln"], "pypi:NAME or npm:NAME"),
        (["npm:../a"], "does not name a package"),
        (["pypi:kiln", "pypi:klin"], "pypi:klin is not installed"),
    ],
)
def test_a_refusal_writes_nothing(here, add, arguments, message):
    write_files(here, distribution(KILN))
    with pytest.raises(InputError, match=message):
        add(*arguments)
    assert not (here / "docbudget.toml").exists()


def test_the_environment_is_the_flag_then_an_active_one_then_the_projects(here, add, monkeypatch):
    for folder, version in (("a", "1"), ("b", "2"), (".", "3")):
        write_files(here / folder, distribution(KILN, version=version))
    monkeypatch.setenv("VIRTUAL_ENV", str(here / "b/.venv"))
    assert add("pypi:kiln", "--environment", "a/.venv")["installed"] == {"pypi:kiln": "1"}
    assert add("pypi:kiln")["installed"] == {"pypi:kiln": "2"}
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    assert add("pypi:kiln")["installed"] == {"pypi:kiln": "3"}


def test_an_editable_install_is_read_from_its_folder(here, add, build):
    write_files(here / "src", KILN)
    write_files(here, distribution({"_kiln.pth": str(here / "src")}))
    add("pypi:kiln"), build()
    assert first_link("kiln.preheat") == "pypi:kiln@2.7/__init__.py#preheat"


def test_pnpm_links_and_workspaces(here, add, build):
    store = "node_modules/.pnpm/wheel@2.7/node_modules"
    write_files(
        here,
        {
            "pnpm-workspace.yaml": "packages: ['apps/*']",
            "apps/a/package.json": '{"dependencies": {"wheel": "2"}}',
        }
        | node_package({"index.d.ts": 'export * from "motor";'}, "wheel", store)
        | node_package(TYPES, "motor", store),
    )
    (here / "apps/a/node_modules").mkdir()
    (here / "apps/a/node_modules/wheel").symlink_to(here / store / "wheel")
    add(), build()
    assert first_link("spin") == "npm:wheel@2.7/motor/index.d.ts#spin"


def test_a_build_follows_an_upgrade_and_reads_only_that_package(here, docbudget, add, build):
    broken = {"brick/__init__.py": "def lay(): ...", "brick/new.py": "def ("}
    write_files(here, distribution(KILN) | distribution(broken, "brick", metadata="\nLays bricks."))
    add("pypi:kiln", "pypi:brick")
    before = build()
    assert outdated_packages(here / ".docbudget") == []
    shutil.rmtree(here / SITE / "kiln-2.7.dist-info")
    write_files(here, distribution(KILN, version="3.0"))
    assert outdated_packages(here / ".docbudget") == ["pypi:kiln"]
    after = build()
    assert (after["files"], after["reused"]) == (3, 2)
    assert after["warnings"] == before["warnings"] != []
    assert outdated_packages(here / ".docbudget") == []
    link = first_link("kiln.preheat")
    assert link == "pypi:kiln@3.0/__init__.py#preheat"
    assert "Dries the clay." in docbudget("read", link)
    assert "Findings: 0" in docbudget("check")


def test_a_build_with_nothing_changed_keeps_the_generation(here, add, build):
    write_files(here, distribution(KILN) | node_package(TYPES, "wheel"))
    add("pypi:kiln", "npm:wheel")

    def generation():
        build()
        return current_generation(here / ".docbudget")

    first = generation()
    assert generation() == first
    config = here / "docbudget.toml"
    config.write_text(f'name = "Studio"\n{config.read_text()}')
    assert (second := generation()) != first
    config.write_text(config.read_text().rpartition("[[source]]")[0])
    assert generation() != second


def test_a_server_says_that_its_index_is_behind(here, add, build):
    write_files(here, node_package(TYPES, "wheel"))
    add("npm:wheel"), build()
    write_files(here, node_package(TYPES, "wheel", version="3.0"))
    command = [sys.executable, "-m", "docbudget", "stdio"]
    log = here / "log"
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors, env=environment()),
    ):
        wait_until(lambda: "index_outdated" in log.read_text())
    (said,) = (json.loads(each) for each in log.read_text().splitlines() if "index_outdated" in each)
    assert said["packages"] == ["npm:wheel"]


def test_a_colleague_who_lacks_a_package_is_warned(here, add, build):
    write_files(here, distribution(KILN) | node_package(TYPES, "wheel"))
    add("pypi:kiln", "npm:wheel")
    shutil.rmtree(here / "node_modules")
    (warning,) = build()["warnings"]
    assert warning.startswith("npm:wheel is not installed")


def test_the_tool_counts_api_objects_apart_from_guides(here, add, build):
    write_files(here, distribution({"kiln.py": "def fire(): ...\ndef cool(): ..."}, metadata="\nFires pots."))
    add("pypi:kiln"), build()
    assert contents(Snapshot.open(here / ".docbudget")) == "1 guide sections, 2 API objects"
