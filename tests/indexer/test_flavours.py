"""The syntax of single generators leaves its words, and no marks."""

import pytest

from indexer.document.limits import LimitError
from search.index.model import Form

SITES = {
    "jekyll": ({"_config.yml": "firmware: v4\nbaseurl: /k"}, "a.md"),
    "mdbook": ({"book.toml": '[output.html.code.hidelines]\npython = "~"'}, "src/a.md"),
    "gitbook": ({".gitbook.yaml": "", ".gitbook/vars.yaml": "firmware: v4"}, "a.md"),
    "fern": ({"fern.config.json": "{}", "docs.yml": "navigation: [{page: A, path: a.mdx}]"}, "a.mdx"),
    "docus": ({"package.json": '{"dependencies": {"docus": "5"}}'}, "content/a.md"),
    "docsify": ({"index.html": '<script src="docsify.js"></script>'}, "a.md"),
    "docfx": ({"docfx.json": '{"build": {"content": "*.md"}}'}, "a.md"),
    "quarto": ({"_quarto.yml": "website: {title: K}", "_variables.yml": "kiln: {firmware: v4}"}, "a.qmd"),
    "hugo": ({"hugo.toml": "[params]\nFirmware = 'v4'"}, "content/a.md"),
    "sphinx": ({"conf.py": "project = 'K'\nrelease = '2'"}, "a.rst"),
    "mdx": ({}, "a.mdx"),
    "html": ({}, "a.html"),
}
NEIGHBOURS = {
    "_includes/note.html": '<div class="note">{{ include.text }} ({{ who }})</div>',
    "_data/cones.yml": "- {name: six}\n- {name: ten}",
    "_parts/s.txt": "Shared {{word}}.",
    "_parts/c.js": "a()\n/// [x]\nb()\n/// [x]",
    "_parts/d.cs": "A();\n#region Fire\nB();\n#endregion",
    "b.md": "---\nuid: kiln.cones\n---\n# Cones\n\nText.",
}


@pytest.fixture
def lines(read):
    def lines(site, text):
        config, path = SITES[site]
        found = []
        for entry in read({**config, **NEIGHBOURS, path: text}).entries:
            for piece in entry.pieces if entry.file == path else ():
                is_more = piece.form == Form.CONTINUATION
                found.append(found.pop() + piece.text if is_more else piece.text.strip())
        return found

    return lines


@pytest.mark.parametrize(
    ("site", "text", "expected"),
    [
        ("jekyll", "Run `flash {{ site.firmware }}`.{% comment %}No.{% endcomment %}", ["Run `flash v4`."]),
        ("jekyll", "```\n{% raw %}{{ a }}{% endraw %}\n```", ["```", "{{ a }}"]),
        (
            "jekyll",
            "{% highlight sh %}\n{% raw %}{% endhighlight %}{% endraw %}\n{% endhighlight %}",
            ["```sh", "{% endhighlight %}"],
        ),
        ("jekyll", "{% for c in site.data.cones %}\n- {{ c.name | upcase }}{% endfor %}", ["- SIX", "- TEN"]),
        ("jekyll", '{% assign who = "Al" %}{% include note.html text="Mind it" %}', ["Note: Mind it (Al)"]),
        ("jekyll", '{% include of_the_theme.html text="Mind it" kind="x" %}', ["Mind it"]),
        ("jekyll", "{% if site.internal %}No.{% else %}Yes.{% endif %}", ["Yes."]),
        (
            "jekyll",
            "1. TOC\n{:toc}\n\n{: .warning }\nHot.\n\nCold.\n{: .tip}",
            ["Warning: Hot.", "Tip: Cold."],
        ),
        ("jekyll", "{::comment}\nNo.\n{:/comment}\n<b>New</b>{: .label} text.", ["New text."]),
        ("jekyll", 'See {% own_link "the cones", "/c" %}.{% own_image "a.png" %}', ["See the cones."]),
        ("mdbook", "{{#title T}}\n\n```python\n~a()\n# b\n```", ["```python", "# b"]),
        ("mdbook", "```rust\n#\n# fn a() {\n## b\n#![c]\n```", ["```rust", "# b\n#![c]"]),
        ("mdbook", "```admonish warning\nIt is *hot*.\n```", ["Warning: It is *hot*."]),
        ("gitbook", 'Flash <code class="expression">space.vars.firmware</code>.', ["Flash v4."]),
        (
            "gitbook",
            '{% columns %}\n{% column width="5" %}\nLeft.\n{% endcolumn %}\n{% endcolumns %}',
            ["Left."],
        ),
        ("fern", '<Markdown src="/_parts/s.txt" word="heat" />', ["Shared heat."]),
        ("fern", '<Callout intent="warning">\nHot.\n</Callout>', ["Warning: Hot."]),
        (
            "docus",
            "::card\n---\ntitle: Cones\nicon: i-x\n---\n#default\nThey bend.\n::",
            ["Cones: They bend."],
        ),
        ("docus", "::div\n  :::tip\n      Deep.\n  :::\n::\nAfter.", ["Tip: Deep.", "After."]),
        (
            "docus",
            'Press :kbd{value="K"} or :badge[go]{.x} at 10:30 :br now.',
            ["Press K or go at 10:30 now."],
        ),
        ("docsify", "!> Hot,\nvery.\n\n?> Cold.", ["Warning: Hot, very.", "Tip: Cold."]),
        ("docsify", "[x](_parts/c.js ':include :type=code :fragment=x')", ["```js", "b()"]),
        ("docfx", "See @kiln.cones, <xref:Kiln.Pot`1> or @ann.", ["See Cones, `Pot` or @ann."]),
        ("docfx", '> [!div class="x"]\n> Mail a@b.Cd.', ["Mail a@b.Cd."]),
        ("docfx", "[!code-csharp[](_parts/d.cs#fire)]", ["```cs", "B();"]),
        ("quarto", "Flash `{{< var kiln.firmware >}}` [now]{.big}.", ["Flash `v4` now."]),
        ("quarto", "## Heat {#sec-heat}\n\nSee @sec-heat and @fig-a.", ["See Heat and Figure."]),
        ("quarto", "::: callout-tip\n::: {.columns}\nIn.\n:::\n:::\nOut.", ["Tip: In.", "Out."]),
        ("quarto", "::: panel-tabset\n## R\nOne.\n\n## Go\nTwo.\n:::", ["R: One.", "Go: Two."]),
        ("quarto", '::: {.content-visible when-format="pdf"}\n## No\nNo.\n:::\nYes.', ["Yes."]),
        ("quarto", "```{r, echo=FALSE}\na\n```\n\n```{r}\n#| label: x\nb\n```", ["```r", "b"]),
        ("hugo", "Run `a {{< param firmware >}}`.", ["Run `a v4`."]),
        ("sphinx", ".. seealso::\n   :Guide: How to fire.", ["See also: Guide: How to fire."]),
        ("sphinx", ".. ifconfig:: release != '2'\n\n   No.\n\n.. ifconfig:: unknown\n\n   Yes.", ["Yes."]),
        ("mdx", "!!! Never run this in production", ["Never run this in production"]),
        ("mdx", '<Faq question="Hot?" answer="It is hot." className="a b" />', ["Hot?", "It is hot."]),
        (
            "html",
            "<p>Click <button>Deploy</button> now.</p><div><button>Copy</button></div>",
            ["Click Deploy now."],
        ),
    ],
)
def test_only_the_words_are_left(lines, site, text, expected):
    assert lines(site, text) == expected


def test_an_id_on_the_line_after_a_heading_is_its_anchor(read):
    assert read({"_config.yml": "", "a.md": "## Part\n{: #own }\n\nText."}).links == ["a.html#own"]


@pytest.mark.parametrize(
    ("site", "text", "words"),
    [
        ("jekyll", "Text. {% remote_markdown x %}", "the tag remote_markdown is a plugin's"),
        ("jekyll", "Text. {% include gone.md %}", "gone.md is not inside the source"),
        ("jekyll", "Text. {% include ../../../../etc/hosts.txt %}", "is not inside the source"),
        ("jekyll", "Text. {% if %}More.{% endif %}", "some Liquid cannot be read"),
        ("hugo", "Text {{< param gone >}}.", "the parameter gone"),
        ("quarto", "Text {{< var gone >}}.", "var gone"),
    ],
)
def test_what_cannot_be_filled_in_is_warned_of(built, site, text, words):
    config, path = SITES[site]
    assert words in "\n".join(built({**config, path: text}).warnings)


@pytest.mark.parametrize("text", ["{% include loop.md %}", "{% for a in (1..999999999) %}a{% endfor %}"])
def test_liquid_stops_at_a_limit(read, text):
    with pytest.raises(LimitError, match="limit"):
        read({"_config.yml": "", "_includes/loop.md": "{% include loop.md %}", "a.md": text})


def test_sphinx_fills_in_a_title_and_leaves_out_a_page_that_is_not_searched(read):
    files = {
        "conf.py": "project = 'K'\nrst_epilog = '.. |model| replace:: **Nine**'",
        "a.rst": "Read :doc:`b`.",
        "b.rst": ":nosearch:\n\nThe |model|\n===========\n\nText.",
    }
    assert [piece.text for entry in read(files).entries for piece in entry.pieces] == ["Read The Nine."]


def test_a_kubernetes_manifest_is_no_catalogue(read):
    manifest = "apiVersion: v1\nkind: ConfigMap\ndata:\n  on-error.a: Stop.\n  on-error.b: Go."
    assert read({"errors.yaml": manifest}).entries == []
