"""What each generator's config says of addresses, routes, anchors, editions and unpublished pages."""

import json

import pytest

PAGE = "# Title\n\nSome text.\n"
FRENCH = "# Titre\n\nUn peu de texte.\n"
STARLIGHT = "import starlight from '@astrojs/starlight'\n"
NEXTRA = "import nextra from 'nextra'\n"
FUMADOCS = "import { defineDocs } from 'fumadocs-mdx/config'\n"


def page(front):
    return f"---\n{front}\n---\n{PAGE}"


def docusaurus(docs="{}", others=""):
    return {"docusaurus.config.js": f"export default {{presets: [['classic', {{docs: {docs}}}]], {others}}}"}


def mintlify(navigation, **others):
    return {"docs.json": json.dumps({"navigation": navigation, **others})}


def editions(result):
    return {
        each.url.partition(".com/")[2]: (each.version, each.in_default_version) for each in result.entries
    }


@pytest.mark.parametrize(
    ("files", "path", "link"),
    [
        ({"mkdocs.yml": "site_url: https://k.dev/manual"}, "docs/a.md", "https://k.dev/manual/a/"),
        (
            {"mkdocs.yml": "INHERIT: base.yml", "base.yml": "site_url: https://k.dev\ndocs_dir: src"},
            "src/a.md",
            "https://k.dev/a/",
        ),
        (
            {"mkdocs.yml": "site_url: https://k.dev\nextra: {version: {provider: mike}}"},
            "docs/a.md",
            "https://k.dev/latest/a/",
        ),
        ({"zensical.toml": '[project]\nsite_url = "https://k.dev"'}, "docs/a.md", "https://k.dev/a/"),
        ({"mkdocs.yml": "site_name: K", "docs/CNAME": "k.dev\n"}, "docs/a.md", "https://k.dev/a/"),
        (docusaurus(others="url: 'https://k.dev', baseUrl: '/k/'"), "docs/a.md", "https://k.dev/k/docs/a"),
        (
            {".vitepress/config.ts": "export default {base: '/k/', sitemap: {hostname: 'https://k.dev'}}"},
            "a.md",
            "https://k.dev/k/a.html",
        ),
        (
            {
                ".vitepress/config.js": "export default {head: [['meta', {property: 'og:url', content: 'https://k.dev'}]]}"
            },
            "a.md",
            "https://k.dev/a.html",
        ),
        (
            {
                ".vitepress/config.js": "export default {}",
                "public/robots.txt": "Sitemap: https://k.dev/sitemap.xml",
            },
            "a.md",
            "https://k.dev/a.html",
        ),
        ({"config/_default/hugo.yaml": "baseURL: https://k.dev"}, "content/a.md", "https://k.dev/a/"),
        ({"hugo.toml": 'baseURL = "http://0.0.0.0:1313/"'}, "content/a.md", "content/a.md"),
        (
            mintlify({}, seo={"metatags": {"canonical": "https://k.dev/docs"}}),
            "a.mdx",
            "https://k.dev/docs/a",
        ),
        (
            {"conf.py": "extensions = ['myst_parser']\nhtml_baseurl = 'https://k.dev/en/stable/'"},
            "a.md",
            "https://k.dev/en/stable/a.html",
        ),
        (
            {
                "astro.config.mjs": STARLIGHT
                + "export default {site: 'https://k.dev', base: '/k', integrations: [starlight({})]}"
            },
            "src/content/docs/a.md",
            "https://k.dev/k/a/",
        ),
        (
            {
                "next.config.mjs": NEXTRA + "export default nextra({})({basePath: '/k'})",
                "app/layout.tsx": "export const metadata = {metadataBase: new URL('https://k.dev')}",
            },
            "content/a.mdx",
            "https://k.dev/k/a",
        ),
    ],
)
def test_the_address_is_the_configs(read, files, path, link):
    result = read({**files, path: PAGE}, base_url=None)
    assert (result.links, result.warnings) == ([link], [])


@pytest.mark.parametrize(
    ("files", "routes"),
    [
        (
            {"mkdocs.yml": "plugins: [{i18n: {languages: [{locale: fr}, {locale: en, default: true}]}}]"},
            {"docs/a.md": "a/", "docs/a.fr.md": "fr/a/", "docs/a.de.md": "a.de/"},
        ),
        (
            {"mkdocs.yml": "exclude_docs: /private/\ndraft_docs: next.md"},
            {
                "docs/a/index.md": "a/",
                "docs/a/README.md": None,
                "docs/private/b.md": None,
                "docs/next.md": None,
            },
        ),
        (
            docusaurus(
                others="plugins: [['content-docs', {id: 'sdk', path: 'sdk-docs', routeBasePath: 'sdk'}]]"
            ),
            {
                "docs/01-a.md": "docs/a",
                "docs/_part.md": None,
                "sdk-docs/b.md": "sdk/b",
                "blog/2024-05-06-new.md": "blog/2024/05/06/new",
                "src/pages/help.md": "help",
            },
        ),
        (docusaurus("{routeBasePath: '/'}", "trailingSlash: true"), {"docs/a.md": "a/"}),
        (
            docusaurus(others="i18n: {defaultLocale: 'en', locales: list.map(each => each.code)}"),
            {"docs/a.md": "docs/a", "i18n/fr/docusaurus-plugin-content-docs/current/a.md": "fr/docs/a"},
        ),
        (docusaurus(), {"docs/a.md": "docs/a", "versioned_docs/version-1.0/a.md": None}),
        (
            {
                ".vitepress/config.ts": """const channel = 'en'
                export default defineConfig({
                  srcDir: resolve(__dirname, '../src'), srcExclude: ['**/TODO.md'], cleanUrls: true,
                  rewrites: {[`${channel}/:rest*`]: ':rest*'},
                })"""
            },
            {"src/en/guide/index.md": "guide/", "src/TODO.md": None, "src/[pkg].md": None, "README.md": None},
        ),
        (
            {
                "config/_default/hugo.toml": "ignoreFiles = ['\\.old\\.md$', '(']",
                "config/_default/languages.en.toml": 'contentDir = "content/en"',
                "config/_default/languages.fr.toml": 'contentDir = "content/fr"',
                "config/_default/permalinks.fr.toml": 'docs = "/manuel/:contentbasename/"',
            },
            {
                "content/en/docs/A b.md": "docs/a-b/",
                "content/fr/docs/a.md": "fr/manuel/a/",
                "content/en/a.old.md": None,
            },
        ),
        ({"hugo.yaml": "languages: {en: {}, fr: {}}"}, {"content/en/a.md": "a/", "content/fr/a.md": "fr/a/"}),
        ({"hugo.yaml": "languages: {en: {}, fr: {}}"}, {"content/a.md": "a/", "content/a.fr.md": "fr/a/"}),
        (
            {"hugo.yaml": "module: {mounts: [{source: manual, target: content/docs}]}"},
            {"manual/a/index.md": "docs/a/", "manual/a/note.md": None, "archetypes/default.md": None},
        ),
        (
            mintlify({"groups": [{"pages": ["guide/index"]}, {"hidden": True, "pages": ["b"]}]}),
            {"guide/index.mdx": "guide", "b.mdx": None, "c.mdx": None, "README.md": None},
        ),
        (mintlify({"pages": ["a"]}, seo={"indexing": "all"}), {"a.mdx": "a", "c.mdx": "c"}),
        (
            {
                "docs/conf.py": "exclude_patterns = ['**.inc.md']\nexclude_patterns += ['old']",
                ".readthedocs.yaml": "sphinx: {builder: dirhtml}",
            },
            {"docs/guide/a.md": "guide/a/", "docs/guide/b.inc.md": None, "docs/old/c.md": None},
        ),
        (
            {
                "astro.config.ts": STARLIGHT
                + """export default defineConfig({trailingSlash: 'never',
                  integrations: [starlight({locales: {root: {lang: 'en'}, 'zh-CN': {}}})]})"""
            },
            {
                "src/content/docs/a/index.md": "a",
                "src/content/docs/zh-CN/a.md": "zh-cn/a",
                "src/content/docs/404.md": None,
            },
        ),
        (
            {"next.config.mjs": NEXTRA + "export default nextra({contentDirBasePath: '/docs'})({})"},
            {"content/a.mdx": "docs/a", "app/(site)/about/page.mdx": "about", "app/about/part.mdx": None},
        ),
        (
            {"next.config.js": "module.exports = require('nextra')()({i18n: {locales: ['en', 'fr']}})"},
            {"pages/a.en.mdx": "a", "pages/a.fr.mdx": "fr/a", "pages/_app.mdx": None},
        ),
        (
            {"next.config.ts": "export default withOurDocs({})", "src/app/[...mdxPath]/page.tsx": ""},
            {"src/content/a.mdx": "a"},
        ),
        (
            {"source.config.ts": FUMADOCS + "export const docs = defineDocs()"},
            {"content/docs/a.mdx": "docs/a"},
        ),
        (
            {
                "source.config.ts": FUMADOCS
                + "defineDocs({dir: 'content'}); defineDocs({dir: 'content/news'})",
                "loaders/source.ts": """import { loader } from 'fumadocs-core/source'
                  const names = {en: 'English', fr: 'Français'}
                  const i18n = {defaultLanguage: 'en', languages: Object.keys(names),
                                hideLocale: 'default-locale'}
                  loader({baseUrl: '/blog/news'}); loader({baseUrl: '/', i18n})""",
            },
            {"content/a.mdx": "a", "content/a.fr.mdx": "fr/a", "content/news/b.mdx": "blog/news/b"},
        ),
    ],
)
def test_routes_follow_the_config_and_none_is_unpublished(read, files, routes):
    published = {path: route for path, route in routes.items() if route is not None}
    assert read({**files, **dict.fromkeys(routes, PAGE)}).pages == published


@pytest.mark.parametrize(
    ("site", "front", "reason"),
    [
        ("mkdocs", "search: {exclude: true}", "excluded from search"),
        ("github", "draft: true", "a draft"),
        ("docusaurus", "draft: true", "a draft"),
        ("docusaurus", "unlisted: true", "unlisted"),
        ("vitepress", "search: false", "excluded from search"),
        ("hugo", "expiryDate: 2020-01-01", "expired"),
        ("hugo", "publishDate: 2999-01-01", "not published yet"),
        ("hugo", "build: {render: never}", "never rendered"),
        ("mintlify", "noindex: true", "hidden from search"),
        ("starlight", "draft: true", "a draft"),
        ("starlight", "pagefind: false", "excluded from search"),
        ("nextra", "searchable: false", "excluded from search"),
    ],
)
def test_front_matter_keeps_a_page_out(read, site, front, reason):
    assert read({"a.md": page(front), "b.md": PAGE}, site=site).passed_over == {"a.md": reason}


def test_mkdocs_has_drafts_only_in_its_blog(read):
    files = {
        "mkdocs.yml": "plugins: [blog]",
        "docs/a.md": page("draft: true"),
        "docs/blog/posts/b.md": page("date: 2024-05-06"),
        "docs/blog/posts/c.md": page("date: 2024-05-07\ndraft: true"),
    }
    assert read(files).links == ["a/", "blog/2024/05/06/title/"]


def test_hugo_hands_settings_down_and_fills_in_permalinks(read):
    files = {
        "hugo.toml": '[permalinks]\npost = "/:year/:month/:slug/"',
        "content/post/x.md": page("date: 2024-05-06\nslug: shelf"),
        "content/plans/_index.md": page("cascade: {draft: true}"),
        "content/plans/far/window.md": PAGE,
    }
    assert read(files).links == ["2024/05/shelf/"]


@pytest.mark.parametrize(
    ("config", "text", "path", "heading", "anchor"),
    [
        ("mkdocs.yml", "markdown_extensions: [{toc: {separator: _}}]", "docs/a.md", "A b", "a_b"),
        (
            "mkdocs.yml",
            "markdown_extensions:\n- toc:\n    slugify: !!python/object/apply:pymdownx.slugs.slugify {}",
            "docs/a.md",
            "L'Été",
            "LÉté",
        ),
        ("mkdocs.yml", "site_name: K\n# slugify: pymdownx.slugs.slugify", "docs/a.md", "L'Été", "lete"),
        ("mkdocs.yml", "markdown_extensions: [attr_list]", "docs/a.md", "Wide { .big }", "wide"),
        ("hugo.toml", "", "content/a.md", "`--force` -- now", "--force--now"),
        ("hugo.toml", 'markup.goldmark.parser.autoIDType = "blackfriday"', "content/a.md", "L'été", "l-été"),
    ],
)
def test_anchors_follow_the_config(read, config, text, path, heading, anchor):
    assert read({config: text, path: f"{PAGE}\n## {heading}\n\nText."}).links[-1] == f"a/#{anchor}"


def test_vitepress_reads_an_id_between_the_configs_delimiters(read):
    config = "export default {markdown: {attrs: {leftDelimiter: '%{', rightDelimiter: '}%'}}}"
    files = {".vitepress/config.ts": config, "a.md": "# Kiln\n\n## Four %{#oven}%\n\nHot."}
    assert read(files).links[-1] == "a.html#oven"


@pytest.mark.parametrize(("astro", "anchor"), [("^5.1.0", "picture"), ("^6.0.0", "picture-")])
def test_astro_kept_no_final_hyphen_before_version_6(read, astro, anchor):
    files = {
        "astro.config.mjs": "export default {}",
        "package.json": json.dumps({"dependencies": {"astro": astro, "@astrojs/starlight": "*"}}),
        "src/content/docs/a.md": "## `<Picture />`\n\nText.",
    }
    assert read(files).links == [f"a/#{anchor}"]


@pytest.mark.parametrize(
    ("docs", "released", "expected"),
    [
        ("{}", ["1.0"], {"docs/next/a": ("next", False), "docs/a": ("1.0", True)}),
        (
            "{lastVersion: 'current', versions: {current: {label: '2.x (new)'}, '1.0': {path: 'v1'}}}",
            ["1.0"],
            {"docs/a": ("2.x", True), "docs/v1/a": ("1.0", False)},
        ),
        (
            "{includeCurrentVersion: false}",
            ["2.0", "1.0"],
            {"docs/a": ("2.0", True), "docs/1.0/a": ("1.0", False)},
        ),
    ],
)
def test_docusaurus_versions(read, docs, released, expected):
    pages = dict.fromkeys(("docs/a.md", "versioned_docs/version-1.0/a.md"), PAGE)
    assert editions(read({**docusaurus(docs), "versions.json": json.dumps(released), **pages})) == expected


def test_a_mintlify_version_is_named_by_the_number_in_its_label(read):
    labels = {"new": "Version 2026-03-01 (latest)", "old": "Version 2024-01-15", "draft": "Draft"}
    versions = [{"version": label, "pages": [name]} for name, label in labels.items()]
    result = read({**mintlify({"versions": versions}), **{f"{name}.mdx": PAGE for name in labels}})
    assert editions(result) == {
        "new": ("2026-03-01", True),
        "old": ("2024-01-15", False),
        "draft": ("Draft", False),
    }


def test_a_mintlify_site_of_only_a_spec_leaves_out_an_excluded_operation(read):
    paths = {"/pots": {"get": {"summary": "List pots"}}, "/reset": {"post": {"x-excluded": True}}}
    files = {
        **mintlify({"openapi": "api.json"}),
        "api.json": json.dumps({"openapi": "3.1.0", "paths": paths}),
    }
    assert read(files).links == ["api-reference/list-pots"]


def test_a_folder_is_a_language_only_if_the_site_says_so(read):
    files = {"content/it/a.md": PAGE, "content/b.md": PAGE, "content/b.fr.md": FRENCH}
    entries = read({"hugo.yaml": "languages: {en: {}, fr: {}}", **files}).entries
    assert {each.file: each.language for each in entries} == dict(zip(files, ["en", "en", "fr"], strict=True))
    assert len({each.translation_key for each in entries}) == 2
