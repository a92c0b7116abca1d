import random
import re
from itertools import count

import pytest

from indexer.document.limits import LimitError
from indexer.document.nodes import inline_text, walk
from indexer.document.rendering import node_pieces
from indexer.document.tree import Admonition, Alternatives, Code
from indexer.markup.html import html_nodes
from search.index.model import Form


def lines(html):
    found = []
    for text, form, *_ in node_pieces(html_nodes(html)):
        found.append(found.pop() + text if form == Form.CONTINUATION else text)
    return found


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("10<sup>6</sup> m<sup>n+1</sup> 2<sup>nd</sup> CO<sub>2</sub>", ["10^6 m^(n+1) 2nd CO₂"]),
        ('Port 80<sup><a href="#note">1</a></sup>', ["Port 80[1]"]),
        ("an&shy;chor<wbr>age <del>5</del> 6", ["anchorage ~~5~~ 6"]),
        ("Use <code>a`b</code> or<br><code> c </code>.", ["Use `` a`b `` or `c` ."]),
        ('<ol start="3"><li>a<ul><li>b</ul><li value="9">c<li>d</ol>', ["3. a", "  - b", "9. c", "10. d"]),
        ("<ol reversed><li>a<li>b</ol><kbd>Ctrl</kbd><kbd>C</kbd>", ["2. a", "1. b", "`Ctrl` `C`"]),
        ("<ul><li>a</li><ul><li>b</li></ul></ul>", ["- a", "  - b"]),
        ("<dl><dt>Bow<dt>Prow<dd>The front.</dl>", ["Bow, Prow: The front."]),
        ("<dl><div><dt>Aft</dt><dd>The back.</dd></div></dl>", ["Aft: The back."]),
        ("<details><summary>Knots</summary><p>Tie two.</p></details>", ["Knots: Tie two."]),
        ("<p>Shown</p><script>hidden()</script><button>Copy</button><!-- no -->", ["Shown"]),
    ],
)
def test_text_reads_as_in_a_browser(html, expected):
    assert lines(html) == expected


def test_asciidoctors_tables_are_a_note_and_a_list_and_its_callouts_are_no_code():
    mark = '<i class="conum" data-value="1"></i>'
    html = (
        '<div class="admonitionblock warning"><table><tr><td class="icon"><i title="Warning"></i>'
        '<td class="content">It is hot.</table></div>'
        f"<pre>fire \\ {mark}<b>(1)</b> {mark}<b>(2)</b>\n  --slow</pre>"
        f'<div class="colist arabic"><table><tr><td>{mark}<b>1</b><td>Lights it.</table></div>'
    )
    assert lines(html) == ["Warning: It is hot.", "```", "fire \\\n  --slow\n", "1. Lights it."]


def test_the_summary_takes_the_address_of_canonical_links(built):
    files = {"a.html": '<link rel="canonical" href="https://k.dev/a.html"><p>Fire it.</p>'}
    assert [each.address for each in built(files, base_url=None).report.sites] == ["https://k.dev/"]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<tr><th>Boat<th>Part<tr><td rowspan=2>Skiff<td>Oar<tr><td>Seat",
            ["| Boat | Part |\n|-|-|", "| Skiff | Oar |", "| Skiff | Seat |"],
        ),
        (
            "<tr><th rowspan=2>Boat<th colspan=2>Fee<tr><th>Day<th>Week<tr><td>Punt<td colspan=2>Free",
            ["| Boat | Fee Day | Fee Week |\n|-|-|-|", "| Punt | Free | Free |"],
        ),
        (
            '<caption>Fees</caption><tr><td colspan=99>Small<tr><td>Punt<td><img alt="yes">',
            ["Fees", "|  |  |\n|-|-|", "| Small |  |", "| Punt | yes |"],
        ),
        ('<tr><td class="linenos"><pre>1\n2</pre><td><pre>a\nb</pre>', ["```", "a\nb\n"]),
    ],
)
def test_a_cell_stands_in_each_row_and_column_that_it_spans(html, expected):
    assert lines(f"<table>{html}</table>") == expected


@pytest.mark.parametrize(
    "html",
    [
        '<pre><code class="language-go">a\n\n  b</code></pre>',
        '<pre data-language="go"><div><div>a</div></div><div><div>\n</div></div><div><div>  b</div>'
        "</div></pre>",
        '<pre class="lang-go"><span class="line">a</span>\n<span class="line">'
        '</span>\n<span class="line">  b</span></pre>',
        '<div class="language-go"><pre><span class="token-line">a<br></span>'
        '<span class="token-line"><br></span>  b</pre></div>',
        '<div class="highlight-go"><div class="highlight"><pre>'
        '<span class="linenos">1</span>a\n\n  b</pre></div></div>',
        '<pre class="sourceCode go"><code>a</code><code></code><code>  b</code></pre>',
    ],
)
def test_code_keeps_its_lines_and_language(html):
    (sample,) = (node for node in html_nodes(html) if isinstance(node, Code))
    assert (sample.text.rstrip("\n"), sample.language) == ("a\n\n  b", "go")


@pytest.mark.parametrize(
    ("html", "kind", "line"),
    [
        (
            '<div class="admonition warning"><p class="admonition-title">Warning</p>',
            "warning",
            "Warning: Text.",
        ),
        (
            '<div class="admonition-error-budget admonition"><p class="admonition-title">Own</p>',
            "note",
            "Own: Text.",
        ),
        (
            '<div class="theme-admonition alert alert--danger"><div class="admonitionHeading_x">danger</div>',
            "danger",
            "Danger: Text.",
        ),
        ('<div class="tip custom-block"><p class="custom-block-title">TIP</p>', "tip", "TIP: Text."),
        (
            '<aside aria-label="Rocks" class="starlight-aside starlight-aside--caution">',
            "caution",
            "Caution: Rocks: Text.",
        ),
        ('<details class="note"><summary>More</summary>', "note", "More: Text."),
        (
            '<div class="deprecated"><p><span class="versionmodified">Deprecated since 2: </span>',
            "deprecated",
            "Deprecated since 2: Text.",
        ),
    ],
)
def test_admonitions_of_the_usual_themes(html, kind, line):
    assert [node.kind for node in walk(html_nodes(f"{html}Text.")) if isinstance(node, Admonition)] == [kind]
    assert lines(f"{html}Text.") == [line]


@pytest.mark.parametrize(
    "html",
    [
        """<ul role="tablist"><li role="tab">Sail</li><li role="tab">Row</li></ul>
        <div><div role="tabpanel">Wind.</div> <div role="tabpanel" hidden id="b">Oars.</div></div>""",
        """<div role="tablist"><button role="tab" aria-controls="a">Sail</button><button role="tab"
        aria-controls="b">Row</button></div><div role="tabpanel" id="a">Wind.</div><div role="tabpanel"
        id="b">Oars.</div>""",
        """<div class="sd-tab-set"><input id="a"><label class="sd-tab-label">Sail</label><div
        class="sd-tab-content">Wind.</div>
        <input id="b"><label class="sd-tab-label">Row</label><div class="sd-tab-content">Oars.</div></div>""",
        """<div class="tabbed-set tabbed-alternate"><div
        class="tabbed-labels"><label>Sail</label><label>Row</label></div>
        <div class="tabbed-content"><div class="tabbed-block">Wind.</div><div
        class="tabbed-block">Oars.</div></div></div>""",
        """<div class="vp-code-group"><div class="tabs"><label>Sail</label><label>Row</label></div>
        <div class="blocks"><div class="language-sh">Wind.</div><div
        class="language-sh">Oars.</div></div></div>""",
    ],
)
def test_tabs_of_the_usual_themes(html):
    sets = [node for node in html_nodes(html * 2) if isinstance(node, Alternatives)]
    assert [[inline_text(each.label) for each in node.choices] for node in sets] == [["Sail", "Row"]] * 2
    assert lines(html) == ["Sail: Wind.", "Row: Oars."]


@pytest.mark.parametrize(
    "body",
    [
        "<nav>Menu</nav><main>{}<footer>Edit</footer></main><div>Cookies</div>",
        '<form><div class="sidebar"><div role="main">{}</div></div></form>',
        '<main><div class="toc"><a href="#a">On this page</a></div><article>{}</article>'
        "<div>Next</div></main>",
        '<header>Site</header><div class="sidebar"><a href="b.html">Other</a></div>{}<footer>'
        "<p>Legal</p></footer>",
        '<div>Banner</div><div id="content">{}</div>',
    ],
)
def test_only_the_main_content_is_read(built, body):
    content = "<h1>Boats</h1><p>They float.</p><article><p>A card.</p></article>"
    content += '<aside class="sidebar">Aside.</aside>'
    result = built({"a.html": f'<body class="sidebar">{body.format(content)}</body>'})
    assert result.lines() == ["They float.", "A card.", "Aside."]


def test_a_page_gives_its_own_ids_language_and_keywords(built):
    html = """<html lang="fr"><meta name="Keywords" content="barque, canot"><main><h1>Bateaux</h1>Un.
        <section id="voiles"><span id="old"></span><h2>Les <code>voiles</code><a class="headerlink">¶</a></h2>
        <p id="p">Voir <a href="../b.html#x">ceci</a>.</section><h2><a
        name="rames"></a>Rames</h2>Deux.</main>"""
    result = built({"a/index.html": html})
    assert result.links == ["a/", "a/#voiles", "a/#rames"]
    sails = result["Les voiles"]
    assert (sails.language, sails.anchors, sails.all_links) == ("fr", ["old", "p"], ["../b.html#x"])
    assert result["Bateaux"].keywords == ["barque", "canot"]


def test_sphinx_objects_are_entries(built):
    html = """<h1>Sea</h1><dl class="py class"><dt id="sea.Boat">class Boat(<a href="b.html#Hull">Hull</a>)
        <a><span class="viewcode-link">[source]</span></a></dt><dd><p>Floats.</p>
        <dl class="py method"><dt id="sea.Boat.row">row()</dt><dd>Rows.</dd></dl></dd></dl>
        <dl class="std option"><dt id="cmdoption-q"><span class="descname">-q</span></dt>
        <dt id="cmdoption-quiet"><span class="descname">--quiet</span></dt><dd>Hush.</dd></dl>
        <dl class="c function"><dt id="c.sea_new">int sea_new(void)</dt><dd>Makes.</dd></dl>
        <dl class="py function"><dt>unlisted()</dt><dd>Stays.</dd></dl>"""
    result = built({"a.html": html})
    assert result.lines("Sea") == ["unlisted(): Stays."]
    assert [(each.object_kind, each.aliases, each.url.partition("#")[2]) for each in result.entries[1:]] == [
        ("class", ["sea.Boat"], "sea.Boat"),
        ("method", ["sea.Boat.row"], "sea.Boat.row"),
        ("option", ["-q", "--quiet"], "cmdoption-q"),
        ("function", ["sea_new"], "c.sea_new"),
    ]
    assert result.lines("sea.Boat") == ["class Boat(Hull)", "Floats."]
    assert result["sea.Boat"].all_links == ["b.html#Hull"]


def test_mkdocstrings_objects_are_entries(built):
    html = """<h1>Sea</h1><div class="doc doc-object doc-class"><h2 id="sea.Boat" class="doc doc-heading">
        <code class="doc-symbol"></code><code>Boat(size)</code></h2><div class="doc
        doc-contents"><p>Floats.</p>
        <details class="quote"><summary>Source code in sea.py</summary><pre>class Boat</pre></details>
        <div class="doc doc-object doc-function"><h3 id="sea.Boat.row"><span
        class="doc-object-name">row</span></h3>
        <div class="doc-signature"><pre>row(\n    n,\n)</pre></div><div class="doc
        doc-contents">Rows.</div></div>
        </div></div><p>After.</p>"""
    result = built({"a.html": html})
    assert [(each.object_kind, each.name, result.lines(each.name)) for each in result.entries] == [
        ("", "Sea", ["After."]),
        ("class", "sea.Boat", ["Boat(size)", "Floats."]),
        ("method", "sea.Boat.row", ["row(n)", "Rows."]),
    ]


def test_what_is_no_page_is_passed_over(built):
    files = {
        "search.html": "<h1>Search</h1><p>How to search.</p>",
        "live.html": '<meta http-equiv="refresh" content="60"><p>Reloads.</p>',
        "moved.html": '<meta http-equiv="refresh" content="0; url=a.html"><p>Moved.</p>',
        "private.html": '<meta name="robots" content="NoIndex, follow"><p>Private.</p>',
        "genindex-A.html": '<table class="genindextable"><tr><td>Anchor</table>',
        "b/search/index.html": '<p>Enable scripts.</p><div id="search-results"></div>',
        "theme.html": '{% extends "base.html" %}<p>Theme.</p>',
    }
    assert sorted(built(files).lines()) == ["How to search.", "Reloads."]


def test_a_hugo_content_file_has_front_matter_and_a_route(built):
    page = "---\ntitle: Moorings\ntags: [rope]\n---\n{{< lead >}}<p>Tie up.</p>{{< /lead >}}"
    (entry,) = built({"hugo.toml": 'title = "Sea"', "content/moor.html": page}).entries
    assert (entry.title, entry.keywords, entry.pieces[0].text) == ("Moorings", ["rope"], "Tie up.")
    assert entry.url.endswith("/moor/")


@pytest.mark.parametrize("unit", ['<p><font color="#{:06}">text', "<b>text <p></p>", "<li><span>text"])
def test_unclosed_formatting_loses_no_text(unit):
    assert lines("".join(map(unit.format, range(3000)))) == ["text"] * 3000


@pytest.mark.parametrize(
    ("html", "limit"),
    [
        *(
            (unit * 1000, "200 levels")
            for unit in ("<x-y>", "<li><dd>", "<span><div></span>", "<div><table><td></div>")
        ),
        ("<details><summary>a</summary>" * 150, "120 levels"),
        ("<h2>a</h2>" * 50_001, "50,000"),
        ("<p " + "a b " * 600 + ">", "1,000"),
        ("<body a>" * 1001, "1,000"),
        ("<table><tr><td rowspan=0>" + "word " * 2000 + "<tr><td>a" * 600, "5,000,000"),
    ],
    ids=range(9),
)
def test_html_past_a_limit_is_refused(html, limit):
    with pytest.raises(LimitError, match=f"limit of {limit}"):
        html_nodes(html)


WRAPPERS = """<p>{}</p> <div>{}</div> <ul><li>{}</li>{}</ul> <ol>{}<li>{}</ol> <h2>{}</h2> <pre>{}</pre>
    <code>{}</code>
    <a+href="b">{}</a> <sup>{}</sup> <dl><dt>{}<dd>{}</dl> <dl>{}<dd>{}</dl>
    <details><summary>{}</summary>{}</details>
    <table><caption>{}</caption><tr><th>{}<tr><td+rowspan=2>{}</table>
    <div+class="note"><p+class="title">{}</p>{}</div>
    <div+role="tab">{}</div><div+role="tabpanel">{}</div> <dl+class="py+class"><dt+id="a">{}<dd>{}</dl>
    <b>{}"""


def test_no_nesting_of_elements_loses_or_invents_a_word():
    def html(rng, numbers, depth):
        if not depth or rng.random() < 0.3:
            return f" w{next(numbers)}x "
        wrapper = rng.choice(WRAPPERS.split()).replace("+", " ")
        return wrapper.format(
            *(
                html(rng, numbers, depth - 1) + html(rng, numbers, depth - 2 if depth > 1 else 0)
                for _ in range(wrapper.count("{}"))
            )
        )

    for seed in range(300):
        page = html(random.Random(seed), count(), 3)
        assert set(re.findall(r"w\d+x", " ".join(lines(page)))) == set(re.findall(r"w\d+x", page)), seed
