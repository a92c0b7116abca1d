from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.markup.inline import clean

PARTS = [
    "[a](b.md)",
    "[a\\.b](#c)",
    "![i](x.png)",
    "[",
    "]",
    "(",
    ")",
    "\\",
    "!",
    "*",
    " ",
    "word",
    "&amp;",
    "<",
    "[](y)",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join))
def test_the_short_cuts_agree_with_the_parser(source):
    quick_links, parsed_links = [], []
    quick = clean(f"{source} end", {}, quick_links)
    # An entity always needs the parser.
    parsed = clean(f"{source} en&#100;", {}, parsed_links)
    assert (quick, quick_links) == (parsed, parsed_links)
