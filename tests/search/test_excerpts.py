"""Excerpts read on their own."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from search import DocSearch
from search.index.model import Form, Piece
from search.pack.excerpt import join_pieces
from tests.support import SAMPLE_CONFIG, build_index


def filler(topic, sentences):
    return " ".join(
        f"Remark {n} on the {topic} is long enough to cost a few tokens." for n in range(sentences)
    )


def test_the_form_of_an_answer(index_of):
    body = f"{filler('account', 20)} Revoking a client spares zebras. {filler('plan', 20)}"
    page = f"# Tokens\n\n## Revoke a token\n\n{body}"
    result = DocSearch.open(index_of({"tokens.md": page})).search("zebras", 100)
    title, url, *lines = result.text.split("\n")
    assert (title, url) == ("## Tokens › Revoke a token", "https://docs.example.com/tokens.md#revoke-a-token")
    assert lines[0] == lines[-1] == "…"
    assert "Revoking a client spares zebras." in result.text
    assert all(line == "…" or (line in page and line.endswith(".")) for line in lines)


def test_a_row_comes_under_its_header(index_of):
    rows = "".join(f"| plan{n} | {n} GB |\n" for n in range(200))
    docs = DocSearch.open(index_of({"plans.md": f"# Plans\n\n| Plan | Disk |\n|---|---|\n{rows}"}))
    text = docs.search("plan150", 100).excerpts[0].text
    assert text.startswith("| Plan | Disk |\n|-|-|\n…\n")
    assert "| plan150 | 150 GB |" in text


def test_steps_keep_their_order_and_their_lead_in(index_of):
    steps = "".join(f"1. Do chore {n}{' with the wrench' * (n in (5, 30))}.\n" for n in range(1, 41))
    text = (
        DocSearch.open(index_of({"a.md": f"# Repairs\n\nTo repair it:\n\n{steps}"}))
        .search("wrench", 100)
        .text
    )
    numbers = [int(each) for each in re.findall(r"^(\d+)\. ", text, re.MULTILINE)]
    assert "To repair it:" in text
    assert numbers == sorted(numbers) and {5, 30} <= set(numbers)


def test_a_lead_in_brings_the_first_lines_of_a_block_that_cannot_fit(index_of):
    code = "".join(f"step({n}, {n + 1})\n" for n in range(30))
    docs = DocSearch.open(index_of({"a.md": f"# Jobs\n\nRun the importer:\n\n```py\n{code}```"}))
    text = docs.search("importer", 100).excerpts[0].text
    assert text.startswith("Run the importer:\n```py\nstep(0, 1)\nstep(1, 2)\n")
    assert text.endswith(")\n…\n```")


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        ([0, 1, 2, 3, 4, 5], "Run:\n```py\na()\nb()\nc()\n```\nDone."),
        ([1, 2, 4], "…\n```py\na()\n…\nc()\n```\n…"),
        ([1, 3, 5], "…\n```py\n…\nb()\n…\n```\nDone."),
        ([0, 1, 2], "Run:\n```py\na()\n…\n```\n…"),
        ([0, 5], "Run:\n…\nDone."),
    ],
)
def test_code_that_is_left_out_is_marked_inside_its_fence(shown, text):
    code = [Piece(f"{name}()\n", Form.CODE) for name in "abc"]
    pieces = [Piece("Run:"), Piece("```py", Form.FENCE), *code, Piece("Done.")]
    assert join_pieces({at: pieces[at] for at in shown}, [each.form for each in pieces]) == text


def test_a_large_answer_repeats_nothing(index_of):
    shared = "Every widget must be registered with the gateway before it is used."
    files = {f"p{n}.md": f"# Widget {n}\n\n{shared} This widget has size {n}." for n in range(12)}
    text = DocSearch.open(index_of(files)).search("widget registered", 4800).text
    assert text.count(shared) == 1
    assert text.count("has size") == 12


def test_leading_guides_each_keep_a_step_that_they_share(index_of):
    step = "- Register the widget with the gateway before its first use."
    # Repeats are refused, so nothing that is taken from the second page stands next to its step.
    remark = "Every account has its own quota, which is reset each month."
    files = {
        f"{name}.md": f"# On {name}\n\n{step}\n\n{remark}\n\nThen restart {name}, and wait for a minute."
        for name in ("Linux", "Windows")
    }
    excerpts = DocSearch.open(index_of(files)).search("register widget gateway").excerpts
    assert [step in each.text for each in excerpts] == [True, True]


def test_room_is_not_filled_with_noise(sample):
    result = sample.search("rollback_target_expired", 4800)
    assert result.excerpts[0].kind == "error"
    assert result.tokens < 400


def test_a_cut_answer_says_how_to_go_on(sample):
    assert "documentation_read" in sample.search("project", 600).notice
    assert sample.search("wildcard", 600).notice == ""


def test_the_best_operation_has_its_details_and_the_others_a_brief(sample):
    best, *others = sample.search("create an access token", 400, kind="operation").excerpts
    assert best.title == "POST /tokens (token.create, token_create)"
    assert "- days (body, integer, default 90, max 365)" in best.text
    assert any(each.text.count("\n") == 1 and each.text.endswith("…") for each in others)


@pytest.mark.parametrize("budget", [100, 1200, 4800])
def test_the_same_sources_give_the_same_bytes_from_any_thread(sample, tmp_path, budget):
    build_index(tmp_path / "again", config=SAMPLE_CONFIG)
    again = DocSearch.open(tmp_path / "again")
    queries = ["project", "révoquer un jeton", "deploymnet", "ripristinare i backup"] * 5
    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(lambda query: again.search(query, budget).text, queries))
    assert texts == [sample.search(query, budget).text for query in queries]


def test_many_copies_of_the_best_text_do_not_hide_the_next_match(index_of):
    copied = "Zebras graze on the northern plain from dawn until the heat of noon."
    pages = {f"copy{n}.md": f"# Plain {n}\n\n{copied}" for n in range(14)}
    other = "Stripes let zebras tell one another apart, even in a herd of many hundreds that is on the move."
    docs = DocSearch.open(index_of({**pages, "stripes.md": f"# Stripes\n\n{other} {filler('herd', 1)}"}))
    text = docs.search("zebras", 600).text
    assert text.count(copied) == 1
    assert text.index(other) > text.index(copied)


def test_a_long_signature_gives_way_to_what_the_function_does(index_of):
    parameters = ", ".join(f"option_{n}: int = {n}" for n in range(30))
    page = (
        f"Deck\n====\n\n.. function:: haul(rope, {parameters})\n\n   Turn the winch until the rope is taut.\n"
    )
    text = DocSearch.open(index_of({"a.rst": page})).search("haul", 100).text
    assert "haul(rope, option_0" in text and "until the rope is taut" in text
