import pytest


@pytest.mark.parametrize("name", ["a.md", "a.mdx"])
def test_code_is_never_altered(built, name):
    code = "import a from 'a'\nexport const b = <B>{{< c >}}</B>\n# d\n:::tip\n```\n\t<!-- d -->\n"
    assert built({name: f"# Title\n\n````js\n{code}````\n"}).lines() == ["````js", code]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Keys\nlang: it\n---",
        '+++\ntitle = "Keys"\nlang = "it"\n+++',
        '{\n  "title": "Keys",\n  "lang": "it"\n}',
        '---json\n{"title": "Keys", "lang": "it"}\n---',
        ';;;\n"title": "Keys",\n"lang": "it"\n;;;',
        "---\nTitle:\xa0Keys\nlang: it\n---",
    ],
)
def test_front_matter_is_read_and_never_shown(built, front):
    result = built({"a.md": f"{front}\n##\xa0Revoke\n\nText."})
    assert [(each.title, each.language) for each in result.entries] == [("Keys › Revoke", "it")]
    assert (result.lines(), result.warnings) == (["Text."], [])


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Keys\na: [\n---",
        f"+++\ntitle = 'Keys'\na = {'[' * 5000}\n+++",
        f"+++\ntitle = 'Keys'\na = {'7' * 5000}\n+++",
        f"+++\ntitle = 'Keys'\ntags = [0x{'f' * 5000}]\n+++",
        f"---\ntitle: Keys\nslug: {'7' * 5000}\n---",
    ],
    ids=["yaml", "toml", "decimal", "hexadecimal", "yaml number"],
)
def test_broken_front_matter_is_a_warning(built, front):
    result = built({"a.md": f"{front}\nText."})
    assert result.names("resource") == ["Keys"]
    assert result.warnings[0].startswith("a.md:1: the front matter is not valid")


def test_built_html_gives_its_main_content_and_ids(built):
    html = """<html lang="fr"><body><nav>Menu</nav><main><h1>Jetons</h1><p>Un <code>jeton</code>.</p>
        <h2 id="own">Retirer<a class="headerlink" href="#own">¶</a></h2><ol><li>Ouvrez.</li></ol>
        <pre><code class="language-sh">a &lt; b<br>c</code></pre></main><footer>Bas</footer></body></html>"""
    result = built({"jetons/index.html": html})
    assert result.links == ["jetons/", "jetons/#own"]
    assert result.lines() == ["Un `jeton`.", "1. Ouvrez.", "```sh", "a < b\nc\n"]
    assert (result["Retirer"].title, result["Retirer"].language) == ("Jetons › Retirer", "fr")


@pytest.mark.parametrize(
    "page",
    [
        "# {0}\nSource: https://x.example/{0}\n\n{1}",
        "# {0}\n\nURL: https://x.example/{0}\n\n{1}",
        "# {0}\n\n**Source:** <https://x.example/{0}>\n\n# {0}\n\n{1}",
        "---\n\nSource: https://x.example/{0}\nSection: Guides\n\n# {0}\n\n{1}",
        "<!-- Source: https://x.example/{0} -->\n# {0}\n\n{1}",
        "Title: {0}\nURL: https://x.example/{0}\n\n# {0}\n\n{1}",
        '<doc title="{0}" url="https://x.example/{0}">\n{1}</doc>\n',
        "---\ntitle: {0}\ntags:\n  - a\nurl: https://x.example/{0}\n---\n\n{1}",
        "<page>\n---\ntitle: {0}\nsource_url: https://x.example/{0}\n---\n\n{1}</page>\n\n",
        "# [{0}](https://x.example/{0})\n\n{1}",
        "# {0} (/{0})\n\n{1}",
    ],
)
def test_llms_full_is_split_into_pages(built, page):
    text = "".join(page.format(name, f"## Part\n\nText of {name}.\n\n") for name in ("one", "two"))
    result = built({"llms-full.txt": text}, base_url="https://x.example/")
    assert [(each.title, each.url) for each in result.entries if each.pieces] == [
        (f"{name} › Part", f"https://x.example/{name}#part") for name in ("one", "two")
    ]
    assert result.lines() == ["Text of one.", "Text of two."]


@pytest.mark.parametrize(
    "separator", ["=== {} ===", "--- {} ---", "<!-- {} -->", "# File: {}", "=====\nFILE: {}\n====="]
)
def test_llms_full_is_split_at_the_names_of_files(built, separator):
    pages = (f"{separator.format(f'guide/{name}.md')}\n\n# {name}\n\nText.\n\n" for name in ("one", "two"))
    result = built({"llms-full.txt": "".join(pages)})
    assert (result.links, result.lines()) == (["guide/one.md", "guide/two.md"], ["Text.", "Text."])


def test_front_matter_in_a_sample_starts_no_page(built):
    sample = "---\ntitle: Sample\n---\n"
    result = built({"llms-full.txt": f"# Guide\n\n```md\n{sample}```\n"})
    assert (result.names("resource"), result.lines()) == (["Guide"], ["```md", sample])


def test_short_lines_divide_plain_text(built):
    result = built(
        {"a.txt": "Tokens\n\nThey expire.\n\nRevoke a token\n\n1. Open it\n\n2. Revoke it\n\nDone."}
    )
    assert [each.title for each in result.entries] == ["Tokens", "Tokens › Revoke a token"]
    assert result.lines("Revoke a token") == ["1. Open it", "2. Revoke it", "Done."]


def test_a_skill_owns_its_reference_files(built):
    skill = "---\nname: ship\ndescription: Ships a build.\n---\n# Ship\n\nText."
    result = built({"s/SKILL.md": skill, "s/references/flags.md": "# Flags\n\nMore."})
    assert [(each.skill, each.skill_file, each.skill_description) for each in result.entries] == [
        ("ship", "SKILL.md", "Ships a build."),
        ("ship", "references/flags.md", ""),
    ]


def test_keywords_and_tags_are_kept(built):
    (entry,) = built({"a.md": "---\nkeywords: sso, login\ntags: [auth]\n---\nText."}).entries
    assert entry.keywords == ["sso", "login", "auth"]


def test_an_object_without_a_title_is_no_front_matter(built):
    assert built({"a.md": '{"port": 80}\n'}).lines() == ['{"port": 80}']
