"""Each signal has a case whose winner it alone decides. Equal scores go to the first file."""

import json
import re
from unittest.mock import patch

import pytest

from search import DocSearch, weights
from tests.support import BASE_URL, ROOT, run

TEXT = "Oil the winch each spring."
FILLER = "Sails dry slowly in a damp shed. Ropes are coiled on deck. Flags are folded away."
LONG_OPENING = " ".join([FILLER] * 4)
LINKS = "# Jobs\n\nSee [this]({}) before May."


def pages(first, second, **others):
    return {"a.md": first, "b.md": second, **{f"{name}.md": text for name, text in others.items()}}


def spec(*summaries, **fields):
    paths = {
        f"/{len(summaries[-1])}{at}": {"get": {"summary": each, **fields}}
        for at, each in enumerate(summaries)
    }
    return json.dumps({"openapi": "3.1.0", "info": {}, "paths": paths})


def products(**settings):
    tables = (f'[[source]]\npath = "{name}.md"\n{lines}\n' for name, lines in settings.items())
    return {
        **pages(f"# Deck\n\n{TEXT}", f"# Hull\n\n{TEXT}"),
        "docbudget.toml": f'base_url = "{BASE_URL}"\n{"".join(tables)}',
    }


# For each signal: the files, a query, and a part of the link that must come first.
CASES = {
    "passage": (
        pages("# Deck\n\nOil it. Wash it. Dry it.", "# Hull\n\nOil it. Oil that. Oil this."),
        "oil",
        "b.md",
    ),
    "page": (
        pages(
            f"## Deck\n\n{TEXT}\n\n## Mast\n\nPaint it.",
            f"## Hull\n\n{TEXT}\n\n## Keel\n\n{FILLER} Grease it.",
            c="# Grease\n\nSold out.",
        ),
        "oil winch spring grease",
        "b.md",
    ),
    "heading": (pages("# Winch deck mast\n\nOil it.", "# Winch\n\nOil it."), "winch", "b.md"),
    "parent_headings": (
        pages(
            f"---\ndescription: Yawl\n---\n# Boats\n\n## Decks\n\n### Care\n\n{TEXT}",
            f"# Boats\n\n## Yawl\n\n### Upkeep\n\n{TEXT}",
        ),
        "yawl winch",
        "b.md",
    ),
    "page_title": (
        pages(f"# Boats\n\n## Yawl\n\n### Care\n\n{TEXT}", f"# Yawl\n\n## Decks\n\n### Upkeep\n\n{TEXT}"),
        "yawl winch",
        "b.md",
    ),
    "keywords": (
        pages(
            f"---\ndescription: Capstan\n---\n# Deck\n\n{TEXT}",
            f"---\ntags: [capstan]\n---\n# Hull\n\n{TEXT}",
        ),
        "capstan winch",
        "b.md",
    ),
    "link_sentences": (
        pages(
            f"# Deck\n\n{TEXT}",
            f"# Hull\n\n{TEXT}",
            c=f"# Jobs\n\nSee [this](a.md). {FILLER} Stop a squeak [so](b.md).",
        ),
        "oil winch spring squeak",
        "b.md",
    ),
    "same_api": (
        {
            "a.openapi.json": spec("List prices", "Read a film"),
            "b.openapi.json": spec("List prices", "Buy rum"),
        },
        "list prices of a cask of rum",
        "b.openapi.json",
    ),
    "sentence": (
        pages("# Deck\n\nOil the mast. Check the winch.", "# Hull\n\nCheck the mast. The winch needs oil."),
        "oil winch",
        "b.md",
    ),
    "opening": (pages(f"# Deck\n\n{FILLER} {TEXT}", f"# Hull\n\n{TEXT} {FILLER}"), "winch", "b.md"),
    "under_heading": (
        pages(f"# Winch\n\n{FILLER} Oil it.", f"# Winch\n\nOil it. {FILLER}"),
        "winch oil",
        "b.md",
    ),
    "quotation": (
        pages("# Winch oil\n\nOil for a winch.", f"# Hull\n\n{FILLER} {TEXT}"),
        '"oil the winch"',
        "b.md",
    ),
    "asked_sample": (
        pages("# Oil a winch\n\nIt takes a minute.", "# Oil a winch\n\nCall this.\n\n```python\nrun()\n```"),
        "oil a winch in Python",
        "b.md",
    ),
    "links_to_page": (
        pages(f"## Deck\n\n{TEXT}", f"## Hull\n\n{TEXT}\n\n## Keel\n\nLead.", c=LINKS.format("b.md#keel")),
        "winch",
        "b.md",
    ),
    "late_on_page": (
        pages(f"## Mast\n\nTall.\n\n## Deck\n\n{TEXT}", f"## Hull\n\n{TEXT}\n\n## Keel\n\nLead."),
        "winch",
        "b.md",
    ),
    "substance": (
        pages(
            f"# Deck\n\n{TEXT} {FILLER}",
            f"# Hull\n\n{TEXT} {FILLER}\n\n" + f"{FILLER}\n\n" * 20,
            c=FILLER * 200,
        ),
        "winch",
        "b.md",
    ),
    "source_weight": (products(a="", b="weight = 2"), "winch", "b.md"),
    "spelled_name": (
        {
            "a.md": "# Delete a berth\n\nDelete a berth in the office.",
            "b.openapi.json": spec("Free a mooring for good", operationId="deleteBerth"),
        },
        "delete berth",
        "b.openapi.json",
    ),
    "exact_heading": (
        pages(f"# Winch oil\n\n{TEXT}", f"# Oil winch\n\n{TEXT}", c="# Shop\n\nOpen daily."),
        "oil the winches",
        "b.md",
    ),
    "opposite_heading": (
        pages(f"# Moving oil into a drum\n\n{TEXT}", f"# Moving oil with a drum\n\n{TEXT}"),
        "moving oil from a drum",
        "b.md",
    ),
    "path": ({"a.md": f"# Deck\n\n{TEXT}", "yawl/b.md": f"# Hull\n\n{TEXT}"}, "yawl winch", "b.md"),
    "query_language": (
        {
            "en/a.md": "# Docker\n\nThe Docker pod.",
            "fr/b.md": "# Docker\n\nUn Docker pod.",
            "fr/c.md": "Utiliser.",
        },
        "comment est le docker pod",
        "fr/b.md",
    ),
    "named_product": (
        {
            **products(a='name = "Ketch"', b='name = "Click"'),
            "a.md": "".join(f"# Deck {n}\n\nClick it.\n\n" for n in range(12)) + f"# Deck\n\n{TEXT}",
        },
        "click winch",
        "b.md",
    ),
    "listed_question": (
        {
            **pages(f"# Deck\n\n{TEXT}", f"# Hull\n\n{FILLER}"),
            "docbudget.toml": '[[source]]\npath = "."\n[[answer]]\nurl = "b.md"\nquestions = ["oil a winch"]',
        },
        "how do I oil the winch",
        "b.md",
    ),
    "release_notes": (
        {"changelog.md": "# Changes\n\n## Winch\n\nAdded a winch.", "deck.md": f"# Deck\n\n{TEXT}"},
        "winch",
        "deck.md",
    ),
    "asked_error": (
        {
            "a.md": "# Deck\n\nA winch cannot turn.",
            "errors.csv": "code,message\nE0042,The winch cannot turn left\n",
        },
        "winch cannot turn",
        "errors.csv",
    ),
    "unasked_error": (
        {
            "errors.csv": "code,message\nwinch_dry,Oil it\n",
            "winch.md": "# Winch care tips\n\nOil it now and then, gently, and wipe it clean.",
        },
        "oil a winch",
        "winch.md",
    ),
    "unexplained_code": (
        pages(
            f"# Deck\n\n{LONG_OPENING}\n\n```\n{TEXT}\n```",
            f"# Hull\n\n{LONG_OPENING}\n\nAnd oil a winch each spring, twice.",
        ),
        "winch",
        "b.md",
    ),
    "bare_link": (
        pages("# Deck\n\n- [Winch oil](c.md)", f"# Hull\n\n{TEXT}", c="# Shop\n\nOpen daily."),
        "winch oil",
        "b.md",
    ),
}
# These would decide the case too, and are off throughout it.
ALSO_DECIDE = {
    "passage": ["page", "opening"],
    "heading": ["under_heading", "page_title", "exact_heading"],
    "exact_heading": ["passage", "heading", "under_heading", "page_title", "page", "opening"],
    "spelled_name": ["exact_heading"],
    "named_product": ["path", "late_on_page"],
    "parent_headings": ["page_title"],
    "keywords": ["page_title"],
    "same_api": ["page"],
    "under_heading": ["opening"],
    "sentence": ["opening"],
}


def test_every_signal_has_a_case():
    assert CASES.keys() == weights.SIGNALS.keys()


def test_every_signal_has_a_label_in_the_playground():
    script = (ROOT / "search" / "server" / "static" / "reasons.js").read_text()
    labels = script.partition("const SIGNALS = {")[2].partition("}")[0]
    assert set(re.findall(r"(?m)^  (\w+):", labels)) == weights.SIGNALS.keys()


@pytest.mark.parametrize("signal", CASES)
def test_the_signal_decides(index_of, signal):
    files, query, winner = CASES[signal]
    docs = DocSearch.open(index_of(files))

    def wins(*without):
        with patch.dict(weights.SIGNALS, dict.fromkeys([*ALSO_DECIDE.get(signal, []), *without], 0)):
            found = docs.search(query).excerpts
        return winner in next(each.url for each in found if "Buy rum" not in each.text)

    assert wins()
    assert not wins(signal)


def test_a_sample_that_opens_its_section_does_not_yield_to_prose(index_of):
    files = pages("# Hull\n\nAnd oil a winch each spring, twice.", f"# Deck\n\n```\n{TEXT}\n```")
    assert "b.md" in DocSearch.open(index_of(files)).search("winch").excerpts[0].url


def test_release_notes_lead_when_the_query_is_about_a_release(index_of):
    docs = DocSearch.open(index_of(CASES["release_notes"][0]))
    assert "changelog" in docs.search("when was the winch added").excerpts[0].url


def test_a_word_that_headings_use_counts_for_more(index_of):
    sections = "".join(
        f"## Winch {n}\n\nIt is {n} years old.\n\n## Part {n}\n\nHonestly {n}.\n\n" for n in range(9)
    )
    # This makes the other word the rarer one.
    sections += "## Crane\n\nIt has a winch."
    docs = DocSearch.open(index_of(pages("# Deck\n\nHonestly rusty.", "# Hull\n\nWinch rusty.", c=sections)))
    query = "rusty, honestly; a winch"
    assert docs.search(query).excerpts[0].title == "Hull"
    with patch.object(weights, "TOPICALITY", 0):
        assert docs.search(query).excerpts[0].title == "Deck"


def test_explain_gives_each_signals_share(index_of):
    files, query, _ = CASES["link_sentences"]
    explained = run("search", "query", query, "--index", index_of(files), "--explain").stderr
    line = next(each for each in explained.splitlines() if "link_sentences" in each)
    shares = [int(each.split()[1].rstrip("%")) for each in line.split(", ") if each.endswith("%")]
    assert sum(shares) == pytest.approx(100, abs=len(shares) / 2)
    assert "links_to_page ×1.05" in line


@pytest.mark.parametrize(
    ("synonym", "relative", "found"),
    [
        (0.7, 0.6, {"a", "b"}),
        (0.6, 0.6, {"a", "b"}),
        (0.5, 0.6, {"a", "b"}),
        (0, 0.6, {"b"}),
        (0.7, 0, {"a"}),
    ],
)
def test_a_synonym_and_a_relative_are_told_apart_at_any_weight(index_of, synonym, relative, found):
    index = index_of(pages("# Deck\n\nErase the log.", "# Hull\n\nIt needs a turnbuckle."))
    with patch.multiple(weights, SYNONYM=synonym, RELATIVE=relative):
        answers = [DocSearch.open(index).search(word) for word in ("delete", "turnb")]
    assert {each.url[-4] for answer in answers for each in answer.excerpts} == found
