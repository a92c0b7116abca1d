import pytest

TABLE = ["| Key | Use |\n|-|-|", "| a | first |"]


@pytest.mark.parametrize(
    ("markdown", "lines"),
    [
        ('!!! warning "Careful"\n\n    It deletes.', ["Careful:", "It deletes."]),
        ('=== "Linux"\n\n    Use apt.', ["Linux:", "Use apt."]),
        (":::tip\nSave first.\n:::", ["Tip:", "Save first."]),
        ("/// note | Detail\nSave first.\n///", ["Detail:", "Save first."]),
        ("> [!NOTE]\n> Save first.", ["Note: Save first."]),
        ('{{% alert title="Use <code>uv</code>?" %}} Yes. {{% /alert %}}', ["Use uv? Yes."]),
        ("See [the guide](a.md) ![logo](a.png)&amp; more.", ["See the guide & more."]),
        ("Keep<!-- hidden --> this.\n\n<script>run()</script>\n\n[TOC]", ["Keep this."]),
        ('<?code-excerpt path-base="examples"?>\n\nText.', ["Text."]),
        ("Send <your-key> as `<b>{{ x }}</b>`.", ["Send <your-key> as `<b>{{ x }}</b>`."]),
        ("Write {{ name }} there.", ["Write {{ name }} there."]),
        ("{% for user in users %}\n\nThanks {{ user.name }}\n\n{% endfor %}", ["Thanks"]),
        ("1. One.\n1. Two.\n   - Inner.", ["1. One.", "2. Two.", "  - Inner."]),
        ("-\xa0One.\n-\xa0Two.", ["- One.", "- Two."]),
        ("<table><tr><th>Key</th><th>Use</th></tr><tr><td>a</td><td>first</td></tr></table>", TABLE),
        ("| Key | Use |\n| --- | --- |\n| a | first |\n" * 2, TABLE * 2),
    ],
)
def test_markdown_keeps_words_and_labels(built, markdown, lines):
    assert built({"a.md": f"# Title\n\n{markdown}\n"}).lines() == lines


@pytest.mark.parametrize(
    ("mdx", "lines"),
    [
        ("import Tabs from '@theme/Tabs'\n\nexport const a = {\n  b: 1\n}\n\nText.", ["Text."]),
        ('<Steps>\n  <Step title="Install">\n      Run it.\n  </Step>\n</Steps>', ["Install:", "Run it."]),
        (
            '<ParamField name="limit" type="integer">\nHow many.\n</ParamField>',
            ["limit (integer):", "How many."],
        ),
        ('<Card title="Pricing" href="/pricing" />\n\nText.', ["Pricing", "Text."]),
        ('Tag {"[{ id: 1 }]"}{/* hidden */} here.', ["Tag [{ id: 1 }] here."]),
    ],
)
def test_mdx_keeps_words_and_labels(built, mdx, lines):
    assert built({"a.mdx": f"# Title\n\n{mdx}\n"}).lines() == lines


@pytest.mark.parametrize("name", ["a.md", "a.mdx"])
def test_code_is_never_altered(built, name):
    code = "import a from 'a'\nexport const b = <B>{{< c >}}</B>\n# d\n:::tip\n```\n\t<!-- d -->\n"
    assert built({name: f"# Title\n\n````js\n{code}````\n"}).lines() == ["````js", code]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Keys\nlang: it\n---",
        '+++\ntitle = "Keys"\nlang = "it"\n+++',
        "---\nTitle:\xa0Keys\nlang: it\n---",
    ],
)
def test_front_matter_is_read_and_never_shown(built, front):
    result = built({"a.md": f"{front}\n##\xa0Revoke\n\nText."})
    assert [(each.title, each.language) for each in result.entries] == [("Keys › Revoke", "it")]
    assert (result.lines(), result.warnings) == (["Text."], [])


@pytest.mark.parametrize(
    "front",
    ["---\ntitle: Keys\na: [\n---", f"+++\ntitle = 'Keys'\na = {'[' * 5000}\n+++"],
    ids=["yaml", "toml"],
)
def test_broken_front_matter_is_a_warning(built, front):
    result = built({"a.md": f"{front}\nText."})
    assert result.names("resource") == ["Keys"]
    assert result.warnings[0].startswith("a.md:1: the front matter is not valid")


@pytest.mark.parametrize(
    "include",
    [
        '--8<-- "parts/b.md"',
        "{! parts/b.md !}",
        "<!-- @include: ./parts/b.md -->",
        '{{% include "parts/b.md" %}}',
        "[!INCLUDE [b](parts/b.md)]",
        "import Shared from '/parts/b.md'\n\n<Shared />",
    ],
)
def test_a_partial_is_read_into_its_page_only(built, include):
    result = built({"a.md": f"# Title\n\n{include}\n", "parts/b.md": "Shared words."})
    assert (result.lines(), result.links) == (["Shared words."], ["a.md"])


@pytest.mark.parametrize(
    "include", ["{* b.py *}", "<<< ./b.py", ':::code language="python" source="b.py":::']
)
def test_included_code_is_fenced(built, include):
    assert built({"a.md": f"# Title\n\n{include}\n", "b.py": "# one\n"}).lines() == ["```py", "# one\n"]


@pytest.mark.parametrize(
    ("include", "warning"),
    [
        ('--8<-- "../b.md"', "is not inside the source"),
        ('--8<-- "a.md"', "includes itself"),
        ("[summary](docblock://store.ts?token=create)", "is not inside the source"),
    ],
)
def test_an_include_that_cannot_be_read_is_a_warning(built, include, warning):
    result = built({"a.md": f"# Title\n\nText.\n\n{include}\n", "../b.md": "Outside."})
    assert result.lines() == ["Text."]
    assert result.warnings[0].startswith("a.md:5: ")
    assert warning in result.warnings[0]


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
        "# {0}\nSource: https://x.example/{0}\n\n## Part\n\nText of {0}.\n\n",
        "# {0}\n\nURL: https://x.example/{0}\n\n## Part\n\nText of {0}.\n\n",
        '<doc title="{0}" url="https://x.example/{0}">\n## Part\n\nText of {0}.\n</doc>\n',
    ],
)
def test_llms_full_is_split_into_pages(built, page):
    result = built({"llms-full.txt": page.format("one") + page.format("two")})
    assert [(each.title, each.url) for each in result.entries if each.pieces] == [
        (f"{name} › Part", f"https://x.example/{name}#part") for name in ("one", "two")
    ]
    assert result.lines() == ["Text of one.", "Text of two."]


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
