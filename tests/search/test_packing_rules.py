"""Each packing rule has a case that it alone decides: the answer is right with it, and wrong without."""

import json
import math
import re
from typing import Any, NamedTuple
from unittest.mock import patch

import pytest

from search import DocSearch, weights
from search.pack import packer
from search.pack.bundling import Bundler
from search.pack.greedy import Greedy
from tests.support import ROOT


class Case(NamedTuple):
    files: dict
    query: str
    budget: int
    holds: Any
    # The weights that turn the rule off, or the patch that does.
    off: Any
    alternatives: tuple = ()


def filler(topic, count, words=""):
    return "\n\n".join(
        f"Remark {n} on the {topic} costs a few tokens and says {words or 'little'}." for n in range(count)
    )


def code(lines, word="step"):
    return "```py\n" + "".join(f"{word}({n}, {n + 1})\n" for n in range(lines)) + "```"


def page(title, *blocks):
    return "\n\n".join([f"# {title}", *blocks])


def rivals(count, remarks=1):
    return {f"r{n}.md": page(f"Boat {n}", filler(f"winch of boat {n}", remarks)) for n in range(count)}


def spec(summaries, fields=3, **more):
    def operation(name, summary):
        optional = [
            {
                "name": f"{name}_flag{n}",
                "in": "query",
                "description": f"Turns option {n} of {name} on or off.",
            }
            for n in range(fields)
        ]
        return {"get": {"operationId": name, "summary": summary, "parameters": optional, **more}}

    paths = {f"/{name}": operation(name, summary) for name, summary in summaries.items()}
    return {
        "api.json": json.dumps(
            {"openapi": "3.1.0", "servers": [{"url": "https://h.example"}], "paths": paths}
        )
    }


def has(*texts):
    return lambda result: all(each in result.text for each in texts)


def lacks(*texts):
    return lambda result: not any(each in result.text for each in texts)


def excerpts(count):
    return lambda result: len(result.excerpts) == count


BERTHS = {f"berth{n}": f"Book berth {n}" for n in range(12)}
LONG = page("Winch care", "Oil the winch.", filler("hull", 24), "Then lock the shed.")
# Each of these holds the query's words, and so competes with the rest of the best match.
CARERS = {f"c{n}.md": page(f"Boat {n}", filler(f"care of winch {n}", 8, "to oil it")) for n in range(4)}


def amid(*blocks):
    """The best match stands in a long page, whose other text holds a part of the query."""
    return {"a.md": page("Deck", filler("winch", 30), *blocks, filler("hull", 3), filler("winch drum", 30))}


WARNING = "!!! warning\n\n    " + filler("locker", 4).replace("\n\n", " ")
CASES = {
    "a sure section comes whole": Case(
        {"a.md": LONG, **CARERS}, "winch care", 500, has("lock the shed"), {"SURE": math.inf}
    ),
    "a lead makes the ranking sure": Case(
        {"a.md": LONG, **CARERS}, "winch care", 500, has("lock the shed"), {"SURE_LEAD": 0}
    ),
    "phrasings that agree make it sure": Case(
        {
            "a.md": LONG,
            **{f"b{n}.md": page("Winch care", f"Oil winch {n}.", filler(f"mast {n}", 16)) for n in range(2)},
        },
        "oil the winch",
        500,
        has("lock the shed"),
        {"SURE_AGREEMENT": 0},
        ("oil", "winch oil"),
    ),
    "an entry that has said much gives way": Case(
        {
            "a.md": page("Deck", filler("hull", 60), filler("winch", 60, "oil")),
            "b.md": page("Hull", filler("keel", 60), filler("bolted winch", 60, "oil")),
        },
        "winch oil",
        600,
        has("bolted"),
        {"SATIETY": 0, "SATIETY_TOKENS": math.inf},
    ),
    "a better match is worth far more": Case(
        {"a.md": page("Deck", filler("hull", 30), "Oil the winch.", filler("mast", 30))},
        "oil winch",
        100,
        has("Oil the winch"),
        {"SHARPNESS": 0},
    ),
    "the text beside a shown one follows": Case(
        amid("Oil the winch.", "Use a rag, which you will find in the locker under the forward bunk."),
        "oil winch",
        120,
        has("Use a rag"),
        {"READING_ON": 0},
    ),
    "prose comes before a part of a sample": Case(
        {
            "a.md": page("Deck", filler("deck", 6), code(200, "oil_winch")),
            "b.md": page("Hull", *(f"Winch {n} needs oil." for n in range(60))),
        },
        "oil winch",
        400,
        lambda result: result.text.count("needs oil") > 20,
        {"CUT_SAMPLE": 1},
    ),
    "a gap has a price": Case(
        {
            "a.md": page(
                "Deck",
                filler("hull", 60),
                *(
                    f"Winch {n} takes some oil.\n\n{filler(f'winch {n}', 3, 'a word on oil')}"
                    for n in range(40)
                ),
            )
        },
        "oil winch",
        1200,
        lambda result: result.text.count("\n…") < 8,
        {"GAP_SHARE": 0, "RUN_TOKENS": math.inf, "RUN_SHARE": math.inf},
    ),
    "a short paragraph stays whole": Case(
        {
            "a.md": page(
                "Deck",
                filler("winch", 30, "oil"),
                "Fetch a rag. Open a tin. Dip the rag. Wait a day. Stir well. Oil the winch with grease.",
                filler("winch drum", 30, "oil"),
            )
        },
        "oil winch grease",
        100,
        has("Fetch a rag"),
        {"SMALL_WHOLE": 0, "WHOLE_SHARE": 0},
    ),
    "noise is left out": Case(
        spec({"moor": "Moor a boat", "wash": "Wash the deck of a boat or a hull", "sell": "Sell sails"}),
        "moor boat",
        4800,
        lambda result: "Wash the deck" in result.text and "wash_flag" not in result.text,
        {"LEAST_WORTH": 0},
    ),
    "excerpts are few": Case(rivals(20), "winch", 1200, excerpts(6), {"TOKENS_AN_EXCERPT": 1}),
    "a small budget has several": Case(rivals(20), "winch", 300, excerpts(5), {"FEWEST_EXCERPTS": 0}),
    "a large budget buys more matches": Case(
        rivals(30), "winch", 2200, excerpts(17), {"SURVEY": 0, "READING_BUDGET": 4800}
    ),
    "API objects count for less": Case(
        {
            "a.rst": "Deck\n====\n\n"
            + "".join(f".. function:: haul{n}()\n\n   Turn winch {n}.\n\n" for n in range(20))
        },
        "winch",
        1200,
        excerpts(9),
        {"OBJECT_EXCERPT": 1},
    ),
    "the last room names further matches": Case(
        {
            f"{n}.md": page(
                f"Winch {n}",
                *(f"Winch {n}.{at} turns {'on and ' * (at % 3 == 0) * 24}on." for at in range(60)),
            )
            for n in range(9)
        },
        "winch",
        1170,
        lambda result: bool(result.more),
        {"SCRAP_SHARE": 0},
    ),
    "only good matches are named": Case(
        {
            **{f"w{n}.md": page(f"Winch {n}", f"Winch {n} turns.") for n in range(6)},
            "z.md": page("Deck", filler("hull", 6), "A winch."),
        },
        "winch",
        1200,
        lambda result: not result.more and bool(result.cursor),
        {"WORTH_NAMING": 0},
    ),
    "a broad task gets briefs before details": Case(
        spec(BERTHS | {"fuel": "Order fuel", "crew": "Hire crew", "tide": "Read tides"}, fields=9),
        "hire crew, order fuel, read tides and book a berth",
        300,
        has("Book berth"),
        {"DETAIL_DECAY": 0, "BROAD_SHARPNESS": weights.SHARPNESS},
    ),
    "the best operation can be called": Case(
        spec(BERTHS, fields=9), "book berth", 200, has("Server: https://h.example"), {"BEST_CALL": 0}
    ),
    "a named operation shows the line asked about": Case(
        spec({"moorBoat": "Moor"}, fields=40),
        "moorBoat option 33",
        150,
        has("option 33"),
        {"ASKED_LINE": math.inf},
    ),
    "a named error's start comes first": Case(
        {
            "errors.json": json.dumps(
                [{"code": "hull_breach", "message": filler("hull", 5).replace("\n\n", " ")}]
            ),
            **{f"{n}.md": page("hull_breach pump", filler(f"hull_breach pump {n}", 6)) for n in range(4)},
        },
        "hull_breach pump",
        200,
        has("Remark 4 on the hull costs"),
        {"ERROR_TOKENS": 1},
    ),
    "leading guides each keep a shared step": Case(
        {
            f"{name}.md": page(name, "- Register the winch with the harbour first.", f"Restart {name}.")
            for name in ("Ketch", "Yawl")
        },
        "register winch",
        600,
        lambda result: result.text.count("Register the winch") == 2,
        {"LEADING": math.inf},
    ),
    "a later sample that holds the query replaces the first": Case(
        {"a.md": page("Deck", "```js\nmoor()\n```", "```py\nwinch.oil()\n```")},
        "winch",
        300,
        has("winch.oil()"),
        {"SAMPLE_LEAD": math.inf},
    ),
    "a long title shrinks": Case(
        {"a.md": page("A handbook of " + "many fine boats, " * 6, "## Deck", filler("winch", 30))},
        "winch",
        200,
        lacks("A handbook of many fine boats, many fine boats, many fine boats, many"),
        {"TITLE_SHARE": 1},
    ),
    "a long anchor goes": Case(
        {"a.md": page("Boats", "## " + "Notes on many fine boats " * 5, filler("winch", 30))},
        "winch",
        150,
        lacks("#notes"),
        {"ANCHOR_SHARE": 1},
    ),
    "a warning comes with the text beside it": Case(
        {
            "a.md": page("Deck", filler("hull", 40), WARNING, "Oil the winch.", filler("mast", 40)),
            **rivals(5, 8),
        },
        "oil winch",
        130,
        has("Remark 3 on the locker"),
        patch.object(Greedy, "_take_warnings_beside", lambda *_: None),
    ),
    "a repeat is left out": Case(
        {
            f"{n}.md": page(f"Boat {n}", "Oil the winch each spring before the trip.", f"Boat {n} is blue.")
            for n in range(3)
        },
        "oil winch",
        600,
        lambda result: result.text.count("each spring") == 1,
        patch.object(Bundler, "_may_repeat", lambda *_: True),
    ),
    "room is kept for a link that the text says to see": Case(
        {
            "a.md": page("Winch", "For winch oil, see [the shop](shop.md).", filler("winch", 80)),
            "shop.md": page("Chandlery of " + "the old harbour, " * 12, "Open daily."),
        },
        "winch oil",
        600,
        has("https://docs.example.com/shop.md"),
        patch.object(packer, "_KEPT_REFERRALS", 0),
    ),
}


def test_every_weight_of_the_packer_has_a_case():
    source = "".join(path.read_text() for path in (ROOT / "search" / "pack").glob("*.py"))
    turned_off = {name for case in CASES.values() if isinstance(case.off, dict) for name in case.off}
    assert set(re.findall(r"weights\.([A-Z_]+)", source)) <= turned_off


@pytest.mark.parametrize("rule", CASES)
def test_the_rule_decides(index_of, rule):
    case = CASES[rule]
    docs = DocSearch.open(index_of(case.files))
    with_it = docs.search(case.query, case.budget, alternatives=case.alternatives)
    with patch.multiple(weights, **case.off) if isinstance(case.off, dict) else case.off:
        without = docs.search(case.query, case.budget, alternatives=case.alternatives)
    assert case.holds(with_it), with_it.text
    assert not case.holds(without), without.text
