import pytest

from indexer.document.nodes import inline_text
from indexer.document.tree import (
    Admonition,
    Alternatives,
    Anchor,
    Code,
    Heading,
    ItemList,
    Labelled,
    Link,
    Paragraph,
)
from indexer.markup.markdown.document import parse_markdown

TABLE = ["| Key | Use |\n|-|-|", "| a | first |"]
MKDOCS = {"mkdocs.yml": "site_name: A\nplugins: [macros, mkdocstrings]"}


def outline(nodes):
    """The tree as plain values."""
    return [_outline(node) for node in nodes]


def _outline(node):
    match node:
        case Paragraph(content):
            return inline_text(content).strip()
        case Admonition(kind, title, children):
            return (kind, title, outline(children))
        case Labelled(label, children):
            return {inline_text(label): outline(children)}
        case Alternatives(choices):
            return ("one of", outline(choices))
        case ItemList(items, start):
            return (start, [outline(item) for item in items])
        case Heading():
            return f"# {node.title}"
    return node


@pytest.mark.parametrize(
    "form",
    [
        '!!! warning "Careful"\n    ## Loss\n\n\n    It deletes.',
        ":::warning[Careful]\n## Loss\nIt deletes.\n:::",
        '::: {.callout-warning title="Careful"}\n## Loss\nIt deletes.\n:::',
        "/// admonition | Careful\n    type: warning\n\n## Loss\nIt deletes.\n///",
        '<Warning title="Careful">\n    ## Loss\n    It deletes.\n</Warning>',
        '<Callout type="warn" title="Careful">\n## Loss\nIt deletes.</Callout>',
        '{{% alert title="Careful" color="warning" %}}\n## Loss\nIt deletes. {{% /alert %}}',
        '{% callout type="warning" title="Careful" %}\n## Loss\nIt deletes.\n{% /callout %}',
    ],
)
def test_an_admonition_is_one_node_with_its_heading(form):
    assert outline(parse_markdown(f"{form}\n\nAfter.")) == [
        ("warning", "Careful", ["# Loss", "It deletes."]),
        "After.",
    ]


@pytest.mark.parametrize(
    "form",
    [
        '=== "Linux"\n\n    Use apt.\n\n=== "Mac"\n    Use brew.',
        "/// tab | Linux\nUse apt.\n///\n\n/// tab | Mac\nUse brew.\n///",
        '<Tabs>\n<TabItem value="l" label="Linux">Use apt.</TabItem>\n'
        '<TabItem value="Mac">\nUse brew.\n</TabItem></Tabs>',
        "{{< tabpane >}} {{% tab Linux %}}\nUse apt.\n"
        '{{% /tab %}} {{% tab "Mac" %}} Use brew. {{% /tab %}}{{< /tabpane >}}',
        '{% tabs %}\n{% tab title="Linux" %}\nUse apt.\n{% endtab %}\n'
        '{% tab title="Mac" %}\nUse brew.\n{% endtab %}\n{% endtabs %}',
        "# [Linux](#tab/linux)\nUse apt.\n# [Mac](#tab/mac)\nUse brew.\n\n---",
    ],
)
def test_tabs_are_alternatives(form):
    assert outline(parse_markdown(f"{form}\n\nAfter.")) == [
        ("one of", [{"Linux": ["Use apt."]}, {"Mac": ["Use brew."]}]),
        "After.",
    ]


@pytest.mark.parametrize(
    "form",
    [
        "<CodeGroup>\n```sh npm\na\n```\n```sh pnpm lines\nb\n```\n</CodeGroup>",
        "::: code-group\n```sh [npm]\na\n```\n```sh{1} [pnpm]\nb\n```\n:::",
        ':::code-group\n```sh title="npm"\na\n```\n```sh title="pnpm"\nb\n```\n:::',
    ],
)
def test_a_code_group_is_labelled_by_its_fences(form):
    group = ("one of", [{"npm": [Code("a\n", "sh")]}, {"pnpm": [Code("b\n", "sh")]}])
    assert outline(parse_markdown(f"{form}\n{form}")) == [group, group]


@pytest.mark.parametrize(
    ("markdown", "tree"),
    [
        ("> [!TIP]\n> Save.", [("tip", "", ["Save."])]),
        ('<div class="warning"><div>A.</div>B.</div>C.', [("warning", "", ["A.", "B."]), "C."]),
        (":::note\nA.\n\n## Next\nB.", [("note", "", ["A."]), "# Next", "B."]),
        ("<Note>\n- A.\n  </Note>\nB.", [("note", "", [(None, [["A."]])]), "B."]),
        ("<details><summary>Why</summary>\n\nA.\n</details>", [{"Why": ["A."]}]),
        ('<Steps>\n  <Step title="Go">\n      A.\n  </Step>\n</Steps>', [(1, [[{"Go": ["A."]}]])]),
        ('<ol start="4"><li>A.<li>B.</ol>', [(4, [["A."], ["B."]])]),
        (
            '<ParamField query="n" type="int" required default={5}>A.</ParamField>',
            [{"n (int, required, default: 5)": ["A."]}],
        ),
        ('<Card title="Go" description="A." />', [{"Go": ["A."]}]),
        ('<Endpoint method="post" path="/events" />', ["POST /events"]),
        ('<Route method="PUT">/a</Route>', ["PUT /a"]),
        ('An <Tooltip tip="a key">id</Tooltip> here.', ["An id (a key) here."]),
        ('<Anchor id="a" />\n\n## B <a name="c"></a>', [Anchor("a"), Anchor("c"), "# B"]),
        ("[](){#a}\n\nB.\n{: #c .d}", [Anchor("a"), "B.", Anchor("c")]),
        ("## `Box<T>` and Vec<T> {#a}", ["# Box<T> and Vec<T>"]),
        ("Term\n:   A.\n:   B.", [{"Term": ["A.", "B."]}]),
        ("A.[^1]\n\n[^1]: B.", ["A.[1]", {"[1]": ["B."]}]),
        ("<div>\n    A.\n</div>\n\n    <b>c</b>", ["A.", Code("<b>c</b>\n")]),
        ("```\na\n```<a name='b'></a>\nC.", [Code("a\n"), "C."]),
        ("{{< highlight go >}}\n<b>a</b>\n{{< /highlight >}}", [Code("<b>a</b>", "go")]),
        ("````mdx-code-block\n<Note>\n````\nA.\n```mdx-code-block\n</Note>\n```", [("note", "", ["A."])]),
    ],
)
def test_each_form_gives_its_node(markdown, tree):
    assert outline(parse_markdown(markdown)) == tree


@pytest.mark.parametrize(
    "text",
    [
        "Send <your-key> as `<b>{{ x }}</b>`.",
        "Wrap it in a <div> element, between <head> and </head>.",
        "<table> holds rows.",
        "<name> is yours, and gives a List<Item>.",
        'Add <meta name="a"> to it.',
        "Write {% if a %} and {{ name }} there.",
        "Read grid[row][column] and f(a){b=1}.",
        "/// starts a comment.",
    ],
)
def test_markup_that_is_the_subject_stays(text):
    later = "```html\n</div></table></name></head>\n```\n\n<Item>a</Item> `</name>`"
    assert outline(parse_markdown(f"{text}\n\n{later}"))[0] == text


@pytest.mark.parametrize(
    ("markdown", "link"),
    [
        ("See [the `a` guide](a.md#b).", Link("the `a` guide", "a.md#b")),
        ("See [it][a].\n\n[a]: a.md", Link("it", "a.md")),
        ('See <a href="a.md">it</a>.', Link("it", "a.md")),
        ('<Card title="it" href="/a" />', Link("it", "/a")),
        ('See [it]({{< relref "a.md" >}}).', Link("it", "a.md")),
        ('See [it][a].\n\n[a]: {{% ref "a.md" %}}#b', Link("it", "a.md#b")),
    ],
)
def test_a_link_keeps_its_target(markdown, link):
    assert link in parse_markdown(markdown)[0].content


@pytest.mark.parametrize(
    ("markdown", "lines"),
    [
        ("See [the guide](a.md) ![logo](a.png)&amp; more.", ["See the guide & more."]),
        ("Keep<!-- hidden --> this.\n\n<script>run()</script>\n\n[TOC]", ["Keep this."]),
        ('<?code-excerpt path-base="examples"?>\n\nText.', ["Text."]),
        ("Up to 2<sup>31</sup> on the 1<sup>st</sup>.", ["Up to 2^31 on the 1st."]),
        ("1. One.\n1. Two.\n   - Inner.", ["1. One.", "2. Two.", "  - Inner."]),
        ("-\xa0One.\n-\xa0Two.", ["- One.", "- Two."]),
        ("<table><tr><th>Key</th><th>Use</th></tr><tr><td>a</td><td>[first](b)</td></tr></table>", TABLE),
        ("| Key | Use |\n| --- | --- |\n| a | first |\n" * 2, TABLE * 2),
        ("| Key | Use |\n|-|-|\n| `a|b` | first |", [TABLE[0], "| `a\\|b` | first |"]),
        ("import Tabs from '@theme/Tabs'\n\nexport const a = {\n  b: 1\n\n}\n\nText.", ["Text."]),
        ('Tag {"[{ id: 1 }]"}{/* hidden */} here.', ["Tag [{ id: 1 }] here."]),
    ],
)
def test_only_what_a_reader_sees_is_indexed(built, markdown, lines):
    assert built({"a.mdx": f"# Title\n\n{markdown}\n"}).lines() == lines


def test_templates_go_where_the_generator_runs_them(built):
    page = "---\nplan: Pro\n---\n{% if a %}\nHi {{ user }} on {{ page.meta.plan }}\n{% endif %}\n\n"
    page += "Type {% raw %}{% a %} {{ b }}{% endraw %}."
    assert built({**MKDOCS, "docs/a.md": page}).lines() == ["Hi on Pro", "Type {% a %} {{ b }}."]


def test_mkdocstrings_blocks_are_counted_and_referred_to(built):
    page = "Use [`Oven`][kiln.Oven], not a[b][c].\n\n::: kiln.Oven\n    options:\n      a: 1\n\n::: kiln"
    result = built({**MKDOCS, "docs/a.md": page})
    assert result.lines() == ["Use `Oven`, not a[b][c].", "`kiln.Oven`", "`kiln`"]
    assert "kiln.Oven" in result.entries[0].anchors
    assert result.entries[0].all_links == ["ref:kiln.Oven kiln.oven .kiln.Oven"]
    (warning,) = result.warnings
    assert warning.startswith("docs/a.md:3: mkdocstrings objects passed over")


def test_a_mkdocstrings_block_written_as_a_heading_has_the_objects_id(built):
    result = built({**MKDOCS, "docs/a.md": "# Kiln\n\nFire it.\n\n### ::: kiln.Oven\n\nIt is hot."})
    assert (result.links[-1], result.lines("kiln.Oven")) == ("a/#kiln.Oven", ["`kiln.Oven`", "It is hot."])


def test_a_shortcode_named_in_prose_is_text_where_none_is_run(built):
    assert built({"a.md": "Use {{< figure >}} here."}).lines() == ["Use {{< figure >}} here."]


def test_a_heading_component_opens_a_section(built):
    result = built({"a.mdx": '# Boats\n\n<Heading as="h2" id="o">Oars</Heading>\n\nTwo.\n\n*[LOA]: Length'})
    assert (result.links[-1], result.lines("Oars")) == ("a.mdx#o", ["Two.", "LOA: Length"])
