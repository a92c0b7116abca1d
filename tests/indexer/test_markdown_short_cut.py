import random

from indexer.markup.markdown.inline import parsed_parts, read_heading, short_cut
from indexer.markup.markdown.parser import parser
from indexer.markup.markdown.phrases import without_tags
from indexer.markup.markdown.state import Context

PARTS = [
    *"[]()\\!*<>{}`& ",
    *("[a](b.md)", "[a\\.b](#c)", "[`a`](b)", "![i](x.png)", "[](y)", "`a[b](c)`", "word", "&amp;"),
    *('<a name="n"></a>', "<br />", "<b>", "</b>", "{#id}", "![\\[i\\]](x.png)", "![](x)", "\n"),
]


def characters(content):
    """The two ways cut the same text at different places."""
    return [
        each
        for part in content
        for each in (part if isinstance(part, str) else [part])
        if each not in (" ", "\n")
    ]


def test_the_short_cut_agrees_with_the_parser():
    choose, compared = random.Random(1), 0
    for _ in range(10_000):
        source = "".join(choose.choices(PARTS, k=choose.randint(1, 7)))
        if (quick := short_cut(source)) is not None:
            context = Context(parser(None), parser(None))
            assert characters(quick) == characters(without_tags(parsed_parts(source, context))), source
            compared += 1
    assert compared > 2500


def test_a_heading_keeps_an_underscore_inside_a_word_and_loses_those_of_emphasis():
    context = Context(parser(None), parser(None, reads_emphasis=True))
    sources = ("max_hits and a_b_c", "_max_hits_", "a __b__ c_d")
    titles = [read_heading(2, each, context)[-1].title for each in sources]
    assert titles == ["max_hits and a_b_c", "max_hits", "a b c_d"]
