"""Configs are parsed, and never run."""

import pytest

PAGE = "# Title\n\nSome text.\n"
CONFIG = ".vitepress/config.ts"


@pytest.mark.parametrize(
    "files",
    [
        {CONFIG: "// base: '/old/'\nexport default {/* base: '/older/', */ base: '/k/'}"},
        {CONFIG: "const name = 'k', all = {base: `/${name}/`} satisfies Config\nexport default all"},
        {CONFIG: "module.exports = async () => { return withMermaid(defineConfig({'base': '/' + 'k/'})) }"},
        {CONFIG: "export default {base: process.env.NODE_ENV === 'production' ? '/k/' : '/'}"},
        {CONFIG: "\ufeffexport default {\r\n  base: '/k/',\r\n}"},
        {CONFIG: "const c = {base: '/old/'}\nc.base = '/k/'\nexport default c"},
        {CONFIG: "module.exports = {}\nmodule.exports['base'] = '/k/'"},
        {CONFIG: "let base = '/'\nif (false) base = '/t/'\nelse base = '/k/'\nexport default {base}"},
        {
            CONFIG: "import { shared } from './shared.js'\nexport default {...shared}",
            ".vitepress/shared.ts": "import m from '../meta.json'\nexport const shared = {base: m.path}",
            "meta.json": '{"path": "/k/"}',
        },
    ],
)
def test_literal_values_are_found(read, files):
    result = read({**files, "a.md": PAGE})
    assert (result.links, result.warnings) == (["k/a.html"], [])


def test_a_syntax_error_is_warned_of_and_the_rest_is_read(read):
    result = read({CONFIG: "export default {\n  base: '/k/',\n  broken: (,\n}", "a.md": PAGE})
    assert result.links == ["k/a.html"]
    assert result.warnings[0].startswith(f"{CONFIG}:3: the syntax here cannot be read")


def test_an_assignment_that_depends_on_the_environment_is_warned_of(read):
    config = "const c = {cleanUrls: true}\nif (process.env.OLD) c.cleanUrls = false\nexport default c"
    result = read({CONFIG: config, "a.md": PAGE})
    assert result.links == ["a"]
    assert result.warnings[0].startswith(f"{CONFIG}:2: cleanUrls is computed")


@pytest.mark.parametrize(
    ("config", "text", "name", "link"),
    [
        ("mkdocs.yml", "site_name: K\nsite_url: !ENV [URL, 'https://k.dev']", "site_url", "https://k.dev/a/"),
        ("docusaurus.config.js", "export default {\n url: host()}", "url", "docs/a.md"),
        (
            "docusaurus.config.js",
            "export default {\n url: process.env.URL ?? 'https://k.dev'}",
            "url",
            "https://k.dev/docs/a",
        ),
        ("docs/conf.py", "extensions = ['myst_parser']\nhtml_baseurl = host()", "html_baseurl", "docs/a.md"),
    ],
)
def test_a_computed_address_is_warned_of_until_it_is_given(read, config, text, name, link):
    files = {config: text, "docs/a.md": PAGE}
    result = read(files, base_url=None)
    (warning,) = result.warnings
    assert warning.startswith(f"{config}:2: {name} is computed")
    assert "--base-url" in warning
    assert result.links == [link]
    assert read(files).warnings == []


def test_a_computed_route_is_warned_of_and_a_computed_title_is_not(read):
    config = "export default {title: name(), presets: [['classic', {docs: {routeBasePath: route()}}]]}"
    result = read({"docusaurus.config.js": config, "docs/a.md": PAGE})
    assert [each.partition(",")[0] for each in result.warnings] == [
        "docusaurus.config.js:1: routeBasePath is computed"
    ]
    assert result.links == ["docs/a"]


def test_no_config_is_run(read, tmp_path):
    mark = tmp_path / "ran"
    files = {
        "a/conf.py": f"project = 'K'\nopen({str(mark)!r}, 'w')",
        "a/index.rst": "Title\n=====\n\nText.",
        "b/mkdocs.yml": f"site_name: !!python/object/apply:os.mkdir ['{mark}']",
        "b/docs/index.md": PAGE,
    }
    assert len(read(files).entries) == 2
    assert not mark.exists()


@pytest.mark.parametrize(
    ("config", "text", "path"),
    [("mkdocs.yml", "site_name: [", "docs/a.md"), ("hugo.toml", "baseURL = ", "content/a.md")],
)
def test_an_invalid_config_is_named_and_the_defaults_hold(read, config, text, path):
    files = {config: text, path: PAGE}
    result = read(files, source=path.partition("/")[0])
    assert result.links == ["a/"]
    assert result.warnings[0].startswith(f"{config}:")


@pytest.mark.parametrize(
    "script",
    [
        "const a = b, b = a\nexport default {srcDir: a}",
        "import self from './config'\nexport default self",
        "const a0 = 'x'\n"
        + "".join(f"const a{n + 1} = a{n} + a{n}\n" for n in range(60))
        + "export default {srcDir: a60}",
        "export default {srcDir: " + "(" * 2000 + "1" + ")" * 2000 + "}",
        "export default {srcDir: 7 > 1, rewrites: [1], locales: 'fr', head: {a: 1}, sitemap: null}",
    ],
    ids=["cycle", "own import", "doubling", "deep", "wrong shapes"],
)
def test_an_odd_script_gives_the_defaults(read, script):
    assert read({CONFIG: script, "a.md": PAGE}).links == ["a.html"]


def test_nothing_outside_the_repository_is_read(read):
    files = {
        "base.yml": "use_directory_urls: false",
        "repo/.git/HEAD": "",
        "repo/mkdocs.yml": "INHERIT: ../base.yml",
        "repo/docs/a.md": PAGE,
    }
    assert read(files, source="repo").links == ["a/"]
