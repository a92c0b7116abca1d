"""Pages made of every dialect, in any nesting and order, lose and invent nothing."""

import random
import re
from itertools import count

import pytest

from search.index.model import Form

# Each would end or open something, were it not in a sample.
CODE_LINES = [
    *("</Note>", "<Tabs>", "</div>", "</head>", "</table>", "</details>", "<!--", "-->", "*/}", ":::", "///"),
    *("!!! note", '=== "a"', "{{% /tab %}}", "{% raw %}", "{{ a }}", "# a", "-\xa0a", "import a from 'a'"),
    *("export const a = 1", "[a]: b", "| a | b |", "a\tb  ", "    a", "", "\n", "\\* &amp;", "```", "---"),
]
PHRASES = [
    *("{0}", "{0}", "**{0}**", "`{0}`", "`<{0}>`", "[{0}](other.md)", "[`{0}`](#top)", "<b>{0}</b>", "<{0}>"),
    *("{0}<br>", "<kbd>{0}</kbd>", "{0}\\.", "{0} ![hidden](a.png)", "{0} <!-- hidden -->", "{0} <head>"),
    *('<Badge text="{0}" />', '<a href="a.md">{0}</a>', "[{0}](a.md){{.hidden}}", '{0} <a id="hidden"></a>'),
]
# The opening line, the closing line, and whether the content may be indented.
WRAPPERS = [
    (":::tip {0}", ":::", False),
    ("::::details {0}", "::::", False),
    ("::: code-group", ":::", False),
    ("/// note | {0}", "///", False),
    ("//// tab | {0}", "////", False),
    ("<Note>", "</Note>", True),
    ('<Card\n  title="{0}"\n  href="/hidden"\n>', "</Card>", True),
    ('<Tabs>\n<Tab title="{0}">', "</Tab>\n</Tabs>", True),
    ('<Steps>\n<Step title="{0}">', "</Step>\n</Steps>", True),
    ("<CodeGroup>", "</CodeGroup>", True),
    ('<div class="hidden">', "</div>", True),
    ("<details>\n<summary>{0}</summary>", "</details>", True),
    ('{{{{% alert title="{0}" %}}}}', "{{% /alert %}}", True),
    ("{{{{< tabpane >}}}} {{{{% tab {0} %}}}}", "{{% /tab %}} {{< /tabpane >}}", False),
    ('{{% hint style="info" %}}', "{% endhint %}", False),
]
# The first line, and what is put before each line of the content.
PREFIXES = [
    ("- {0}", "  "),
    ("1. {0}", "   "),
    ("> {0}", "> "),
    ("> [!NOTE]\n> {0}", "> "),
    ('!!! note "{0}"', "    "),
    ('???+ tip "{0}"', "    "),
    ('=== "{0}"', "    "),
    ("{0}\n:   {1}", "    "),
    ("[^{0}]: {1}", "    "),
]
# What admonitions are called, and the tag that prose names.
LABELS = {"note", "tip", "info", "warning", "head"}


class RandomText:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = count()
        self.words, self.samples = [], []
        self.text = f"# {self.word()}\n\n{self.blocks(4)}\n"

    def word(self):
        self.words.append(f"w{next(self.numbers)}x")
        return self.words[-1]

    def filled(self, template):
        return template.format(*(self.word() for _ in re.findall(r"\{\d\}", template)))

    def sentence(self):
        phrases = self.random.choices(PHRASES, k=self.random.randint(0, 3))
        return " ".join([self.word(), *map(self.filled, phrases)])

    def blocks(self, depth):
        kinds = [self.paragraph, self.fence, self.leaf, *([self.wrapper, self.prefixed] * 2 if depth else [])]
        return "\n\n".join(
            kind(depth - 1) for kind in self.random.choices(kinds, k=self.random.randint(1, 3))
        )

    def paragraph(self, _depth):
        return "\n".join(self.sentence() for _ in range(self.random.randint(1, 2)))

    def fence(self, _depth):
        self.samples.append("\n".join(["first", *self.random.choices(CODE_LINES, k=3), "last\n"]))
        marker = self.random.choice(["````", "~~~"])
        return f"{marker}\n{self.samples[-1]}{marker}"

    def leaf(self, _depth):
        leaves = [
            *("## {0}", "<h3>{0}</h3>", "<Warning>{0}</Warning>", "{0}\n\n<!--\n\nhidden\n\n-->"),
            *(
                "| {0} | {1} |\n|-|-|\n| {2} | {3} | {4} |",
                "<table><tr><td>{0}</td><td>{1}</td></tr></table>",
            ),
            *(
                '<Card title="{0}" description="{1}" />',
                "{0}\n\n<script>\nhidden()\n</script>",
                "{0}\n\n[TOC]",
            ),
        ]
        return self.filled(self.random.choice(leaves))

    def wrapper(self, depth):
        opening, closing, may_indent = self.random.choice(WRAPPERS)
        gap = self.random.choice(["\n", "\n\n"])
        indent = self.random.choice(["", "  ", "    "]) if may_indent else ""
        return gap.join([self.filled(opening), prefixed(indent, self.blocks(depth)), closing])

    def prefixed(self, depth):
        first, prefix = self.random.choice(PREFIXES)
        return self.filled(first) + "\n" + prefixed(prefix, f"\n{self.blocks(depth)}")


def prefixed(prefix, text):
    return "\n".join(prefix + line if line else prefix.rstrip() for line in text.split("\n"))


@pytest.mark.parametrize("suffix", ["md", "mdx"])
def test_no_word_and_no_byte_of_code_is_lost_or_invented(built, suffix):
    pages = {f"p{seed}.{suffix}": RandomText(f"{suffix}{seed}") for seed in range(150)}
    result = built({name: page.text for name, page in pages.items()})
    assert result.warnings == []
    for name, page in pages.items():
        entries = [each for each in result.entries if each.page_url.endswith(f"/{name}")]
        pieces = [piece for each in entries for piece in each.pieces]
        assert "".join(each.text for each in pieces if each.form == Form.CODE) == "".join(page.samples), (
            page.text
        )
        prose = [each.name for each in entries] + [each.text for each in pieces if each.form != Form.CODE]
        words = set(re.findall(r"[a-z]\w*", " ".join(prose).lower()))
        assert words - LABELS == set(page.words), page.text
        assert not re.search(r":::|///|!!!|\{|</", " ".join(prose)), page.text
