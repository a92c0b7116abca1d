"""autodoc, autosummary and mkdocstrings, filled from the code beside a site."""

from textwrap import dedent

import pytest

from search.index.snapshot import Snapshot
from tests.code.support import distribution
from tests.support import BASE_URL, build_index, write_files

CODE = {
    "src/kiln/__init__.py": '"""Fires pots."""\nfrom ._oven import Oven\n__all__ = ["Oven", "cool"]\n'
    'def cool():\n    "Waits. Then opens."',
    "src/kiln/_oven.py": dedent("""
        class Base:
            def close(self): "Shuts."
        class Oven(Base):
            "A chamber."
            def __call__(self): "Runs."
            def fire(self): "Heats."
            def bare(self): pass
            def _tap(self): "Knocks."
    """),
}


def source(more=""):
    return {"docbudget.toml": f'[[source]]\npath = "docs"\nbase_url = "{BASE_URL}"\n{more}', "setup.py": ""}


def sphinx(page, settings=""):
    return {"docs/conf.py": f"project = 'Kiln'\n{settings}", "docs/api.rst": f"API\n===\n\n{page}\n"}


def mkdocs(page, options="{}"):
    plugin = f"- mkdocstrings: {{handlers: {{python: {{options: {options}}}}}}}"
    return {"mkdocs.yml": f"site_name: Kiln\nplugins:\n{plugin}", "docs/api.md": f"# API\n\n{page}\n"}


def members(read):
    return " ".join(sorted(each.removeprefix("kiln.Oven.") for each in read.names[1:]))


@pytest.mark.parametrize(
    ("options", "settings", "expected"),
    [
        ("", "", ""),
        (":members:", "", "fire"),
        (":members: bare", "", "bare"),
        (":members:|:undoc-members:|:exclude-members: fire", "", "bare"),
        (":inherited-members:", "", "close fire"),
        (
            ":members:|:inherited-members: Base|:private-members:|:special-members: __call__",
            "",
            "__call__ _tap fire",
        ),
        ("", "autodoc_default_options = {'members': True}", "fire"),
        (":members:|:special-members:", "autodoc_class_signature = 'separated'", "__call__ fire"),
        (":no-members:", "autodoc_default_options = {'members': True}", ""),
    ],
)
def test_autodoc_chooses_members_as_sphinx_does(project, options, settings, expected):
    page = "\n   ".join([".. autoclass:: kiln.Oven", *options.split("|")])
    read = project(CODE | source() | sphinx(page, settings))
    assert (members(read), read.warnings) == (expected, [])


def test_what_the_author_adds_is_kept_and_not_repeated(project):
    page = (
        ".. module:: kiln\n.. autoclass:: Oven(size)\n   :members:\n\n   Mind it.\n\n   .. automethod:: fire"
    )
    read = project(CODE | source() | sphinx(page))
    assert read.names == ["kiln.Oven", "kiln.Oven.fire"]
    assert read.lines("Oven")[0] == "class Oven(size)" and "Mind it." in read.lines("Oven")
    assert read["Oven.fire"].url == f"{BASE_URL}api.html#kiln.Oven.fire"


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (".. autoclass:: {{ objname }}\n   :members:\n", "gen/kiln.Oven.html#kiln.Oven.fire"),
        ("{% for m in methods %}\n.. automethod:: {{ m }}\n", "gen/kiln.Oven.html#kiln.Oven.fire"),
        (".. autosummary::\n   :toctree:\n", "gen/kiln.Oven.fire.html#kiln.Oven.fire"),
    ],
)
def test_autosummary_gives_the_pages_that_sphinx_generates(project, template, expected):
    page = ".. currentmodule:: kiln\n\n.. autosummary::\n   :toctree: gen\n\n   cool\n   Oven"
    files = sphinx(page, "templates_path = ['_t']") | {"docs/_t/autosummary/class.rst": template}
    read = project(CODE | source() | files)
    assert [each.text for each in read.entries[0].pieces] == ["- `cool`: Waits.", "- `Oven`: A chamber."]
    assert read["kiln.cool"].url == f"{BASE_URL}gen/kiln.cool.html#kiln.cool"
    assert read["kiln.Oven.fire"].url == BASE_URL + expected


@pytest.mark.parametrize(
    ("own", "site", "expected"),
    [
        ("{}", "{}", "__call__ fire"),
        ("{members: false}", "{}", ""),
        ("{members: [_tap]}", "{}", "_tap"),
        ("{inherited_members: true}", "{filters: ['!^_']}", "close fire"),
        ("{filters: ['^b']}", "{filters: ['!^_'], show_if_no_docstring: true}", "bare"),
    ],
)
def test_mkdocstrings_chooses_members_by_its_options(project, own, site, expected):
    read = project(CODE | source() | mkdocs(f"::: kiln.Oven\n    options: {own}", site))
    assert (members(read), read.warnings) == (expected, [])


def test_a_module_block_gives_what_the_module_exports(project):
    read = project(CODE | source() | mkdocs("::: kiln"))
    assert {"kiln", "kiln.cool", "kiln.Oven.fire"} <= set(read.names)
    assert read["kiln.Oven.fire"].url == f"{BASE_URL}api/#kiln.Oven.fire"


@pytest.mark.parametrize("named", ["elsewhere/src", "elsewhere/src/kiln", "pypi:kiln"])
def test_a_source_can_name_the_code(project, named):
    site = sphinx(".. autofunction:: kiln.cool")
    code = {f"elsewhere/{path}": text for path, text in CODE.items()}
    installed = distribution({path.removeprefix("src/"): text for path, text in CODE.items()})
    code |= {path.replace(".venv", "venv"): text for path, text in installed.items()}
    assert "defines them: kiln.cool." in project(code | source() | site).warnings[0]
    assert project(source(f'code = "{named}"')).names == ["kiln.cool"]


def test_a_base_class_of_another_package_is_named_or_read_from_the_environment(project):
    code = {"kiln.py": "from brick import Wall\nfrom enum import Enum\nclass Oven(Wall, Enum): ..."}
    (warning,) = project(
        code | source() | sphinx(".. autoclass:: kiln.Oven\n   :inherited-members:")
    ).warnings
    assert "defines them: brick.Wall." in warning
    read = project(distribution({"brick.py": "class Wall:\n    def lean(self): 'Tilts.'"}, "brick"))
    assert (members(read), read.warnings) == ("lean", [])


def test_no_link_leads_to_code_outside_the_repository(project, tmp_path, tmp_path_factory):
    outside = write_files(tmp_path_factory.mktemp("outside"), {"kiln.py": "def cool(): 'Secret.'"})
    (tmp_path / "kiln.py").symlink_to(outside / "kiln.py")
    assert project(source() | sphinx(".. autofunction:: kiln.cool")).names == []


def test_references_resolve_and_a_change_to_the_code_reaches_the_page(tmp_path):
    guide = "Guide\n=====\n\nCall :meth:`.Oven.fire`. Or :func:`_k.cool`.\n"
    files = sphinx(".. automodule:: kiln\n   :members:", "zzz_module_prefixes = {'_k': 'kiln'}")
    write_files(tmp_path, CODE | source() | files | {"docs/guide.rst": guide})

    def built():
        report = build_index(tmp_path / "index", config=tmp_path / "docbudget.toml")
        return report, Snapshot.open(tmp_path / "index")

    _, snapshot = built()
    entries = list(snapshot.all_entries())
    linked = [each.name for each, row in zip(entries, snapshot.inbound, strict=True) if row["pages"]]
    assert sorted(linked) == ["kiln.Oven.fire", "kiln.cool"]
    assert entries[-1].pieces[-1].text == " Or `cool()`."
    write_files(tmp_path, {"src/kiln/_oven.py": "class Oven:\n    'A box.'"})
    report, snapshot = built()
    assert report.reused == 1
    assert "A box." in [piece.text for each in snapshot.all_entries() for piece in each.pieces]


def test_autodoc_gives_no_anchor_that_the_built_site_lacks(project):
    code = dedent("""
        LIMIT = 3
        class Oven:
            size: int
            def __init__(self): self.spare = 1
            def fire(self): "Heats."
        Stove = Oven
    """)
    page = ".. automodule:: kiln\n   :members:\n   :undoc-members:"
    read = project({"kiln.py": code} | source() | sphinx(page))
    assert sorted(read.names) == ["kiln.Oven", "kiln.Oven.fire", "kiln.Oven.size", "kiln.Stove"]
    assert read.lines("kiln.Stove")[-1] == "Alias of `Oven`."


def test_autodoc_lists_slots_bound_methods_and_overrides_of_object(project):
    code = dedent("""
        __all__ = ["Oven", "fire"]
        class Oven:
            __slots__ = ("size",)
            def __init__(self): self.size = 1
            def __eq__(self, other): ...
            def __len__(self): ...
            def fire(self, cone): "Heats."
        _main: Final = Oven()
        fire = _main.fire
    """)
    page = ".. automodule:: kiln\n   :members:\n   :undoc-members:\n   :special-members:"
    read = project({"kiln.py": code} | source() | sphinx(page))
    assert members(read) == "__eq__ fire kiln.fire size"
    assert read.lines("kiln.fire") == ["fire(cone)", "Heats."]
