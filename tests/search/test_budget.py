"""The budget holds for any text, in both formats and both encodings."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from search import DocSearch, RequestError
from tests.support import BASE_URL, count

LONG_WORDS = " ".join(f"clause{n}" for n in range(3000))
AWKWARD = {
    "emoji.md": "# Emoji 👩‍👩‍👧‍👦 marker\n\n" + "marker 👩‍👩‍👧‍👦🧑🏽‍🚀🏴‍☠️ " * 200,
    "cjk.md": "# 部署 marker\n\n" + "𠀀𠀁回滚部署齉龘" * 500,
    "table.md": "# Table\n\n| id | value |\n|-|-|\n"
    + "".join(f"| marker_{n:x}_Qz | 0x{n**7:x} |\n" for n in range(300)),
    "wide.md": f"# Wide\n\n| {LONG_WORDS[:1500]} |\n|-|\n| broad marker |\n",
    "line.md": f"# Line\n\n{LONG_WORDS} needle marker {LONG_WORDS}",
    "blob.md": "# Blob\n\nopaque " + random.Random(1).randbytes(9000).hex(),
    "code.md": "# Code\n\n````py\n"
    + "".join(f'snippet({n}, "\\t```")  # marker\n' for n in range(400))
    + "````\n",
    "special.md": '# Special\n\nThe marker <|endoftext|> is "only" text \\ here.\n\n'
    + "<|endoftext|> " * 300,
    "title.md": f"# {'Titled marker ' * 40}\n\n## {'Heading wörds ' * 30}\n\nA short body about lanterns.",
    f"{'q7x-' * 50}/{'z9k_' * 50}.md": "# Far\n\nA remote marker.",
    "steps.md": "# Steps\n\nDo this:\n\n"
    + "".join(f"1. Step marker {n}:\n   - with part {n}\n" for n in range(60)),
}
WORDS = [
    "marker",
    "回滚",
    "needle",
    "snippet",
    "<|endoftext|>",
    "opaque",
    "lanterns",
    "remote",
    "broad",
    "step",
    "markr",
    "👩",
]
queries = (
    st.lists(st.sampled_from(WORDS) | st.text(max_size=12), min_size=1, max_size=4)
    .map(" ".join)
    .filter(str.strip)
)
budgets = st.integers(100, 160) | st.integers(100, 4800)


@pytest.fixture(scope="module", params=["o200k_base", "cl100k_base"])
def encoding(request):
    return request.param


@pytest.fixture(scope="module")
def index(index_of, encoding):
    return index_of(AWKWARD, encoding=encoding, language="en")


@pytest.fixture(scope="module")
def docs(index):
    return DocSearch.open(index)


@settings(max_examples=250)
@given(query=queries, budget=budgets, format=st.sampled_from(["markdown", "json"]))
def test_the_whole_answer_fits(docs, encoding, query, budget, format):
    result = docs.search(query, budget, format=format)
    assert result.tokens == count(result.text, encoding) <= (budget if result.excerpts else 100)
    assert result.excerpts or result.notice
    for excerpt in result.excerpts:
        assert excerpt.url.partition("#")[0].removeprefix(BASE_URL) in AWKWARD
        assert excerpt.title and excerpt.text.strip("…\n")
        assert sum(line.startswith("````") for line in excerpt.text.split("\n")) % 2 == 0
    if format == "json":
        assert json.loads(result.text)["excerpts"] == [vars(each) for each in result.excerpts]


@settings(max_examples=25)
@given(text=st.text(min_size=1, max_size=300), repeats=st.integers(1, 40), budget=st.integers(100, 400))
def test_generated_pages_fit(index_of, text, repeats, budget):
    docs = DocSearch.open(
        index_of(
            {
                "page.md": f"# Marker {text[:40]}\n\nmarker {text * repeats}".encode(
                    errors="replace"
                ).replace(b"\0", b""),
                "other.md": "# Other\n\nA marker.",
            }
        )
    )
    result = docs.search("marker", budget)
    assert result.excerpts
    assert result.tokens == count(result.text) <= budget


@pytest.mark.parametrize("format", ["markdown", "json"])
@pytest.mark.parametrize("word", ["needle", "回滚", "snippet", "opaque", "lanterns", "broad"])
def test_the_smallest_answer_still_holds_the_match(docs, word, format):
    assert word in docs.search(word, 100, format=format).excerpts[0].text


def test_a_line_that_cannot_fit_is_cut_at_words(docs):
    text = docs.search("needle", 100).excerpts[0].text
    assert text.startswith("…") and text.endswith("…")
    assert " ".join(text.replace("…", " ").split()) in AWKWARD["line.md"]
    assert set(text.replace("…", " ").split()) <= set(AWKWARD["line.md"].split())


def test_a_link_is_left_out_with_a_notice_rather_than_cut(docs):
    assert docs.search("remote", 100).excerpts == []
    assert "link alone" in docs.search("remote", 100).text
    assert docs.search("remote", 600).excerpts[0].url.endswith("z9k_.md")


def test_the_title_shrinks_before_the_anchor_goes(docs):
    tight, middling, roomy = (docs.search("lanterns", budget).excerpts[0] for budget in (100, 260, 1200))
    assert tight.url == BASE_URL + "title.md"
    assert tight.title.endswith("…")
    assert "#heading-wörds" in middling.url and len(middling.title) < len(roomy.title)
    assert " › " in roomy.title and roomy.url == middling.url


@pytest.mark.parametrize("headroom", [1.5, 2])
@pytest.mark.parametrize("budget", [100, 1200])
def test_headroom_shrinks_the_answer(index, headroom, budget):
    docs = DocSearch.open(index, headroom=headroom)
    for query in ("marker", "needle", "xylophone"):
        assert 0 < docs.search(query, budget).tokens <= budget / headroom


@pytest.mark.parametrize(
    "budget", [99, 4801, 0, -1, 1200.5, "many", "", None, True, float("nan"), [300], "𠀀" * 9000]
)
def test_a_bad_budget_is_refused_briefly_with_the_range(sample, budget):
    with pytest.raises(RequestError, match="from 100 to 4800") as refusal:
        sample.search("token", budget)
    assert count(str(refusal.value)) <= 100


@pytest.mark.parametrize("budget", ["1200", 1200.0, "1200.0"])
def test_other_spellings_of_a_budget(sample, budget):
    assert sample.search("token", budget) == sample.search("token")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"query": " \n"}, "empty"),
        ({"query": "x" * 4001}, "limit is 4,000"),
        ({"query": "a", "kind": "guide"}, "Unknown kind"),
    ],
)
def test_bad_arguments_name_their_cause(sample, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        sample.search(**arguments)


@pytest.mark.parametrize(
    "query", ["𠀀" * 4000, "zq " * 1333, "/" * 4000, "a" * 4000, '"' * 4000, "\ud800 \0", "._" * 2000]
)
def test_no_match_is_short_however_long_the_query(sample, query):
    result = sample.search(query, 4800)
    assert result.excerpts == []
    assert result.tokens <= 100
