"""From a document tree to entries, whatever format the tree came from."""

import random
import re
from itertools import count
from pathlib import PurePosixPath

import pytest

from indexer.discovery.claims import discover
from indexer.discovery.config import load_config
from indexer.document.limits import MAX_SECTIONS, LimitError
from indexer.document.tree import (
    Admonition,
    Alternatives,
    Anchor,
    ApiObject,
    Code,
    Heading,
    ItemList,
    Labelled,
    Link,
    Paragraph,
    Table,
)
from indexer.readers.page import Page, page_entries
from search.index.model import Form, Role, reference_to
from tests.support import BASE_URL, write_files


def heading(level, title):
    return Heading(level, title, title, title)


def text(*parts):
    return Paragraph(list(parts))


def tab(label, *children):
    return Labelled([label], list(children))


def groups(entry):
    """Each group as its kind, its language and its pieces' text."""
    return [
        (group.grouping.name, group.language, [each.text for each in entry.pieces[at : at + group.size]])
        for at, piece in enumerate(entry.pieces)
        for group in piece.opens
    ]


def texts(entry):
    return [piece.text for piece in entry.pieces]


@pytest.fixture
def entries(tmp_path):
    source = write_files(tmp_path / "docs", {"a.md": "Text."})
    (file,) = discover(load_config(None, [source], base_url=BASE_URL)[1], "", tmp_path / "out").files
    assert file.relative == PurePosixPath("a.md")
    return lambda *nodes, **page: page_entries(file, Page("a", nodes, generates_ids=True, **page))


def test_an_entry_knows_its_headings_place_and_anchors(entries):
    found = entries(
        *(heading(1, "Boats"), text("Intro."), heading(2, "Sails"), text("Up.", Anchor("late"))),
        *(heading(3, "Jib"), Anchor("inside"), text("Front."), heading(2, "Oars"), text("Two.")),
        front={"keywords": "dinghy, skiff", "tags": ["water", {"label": "sport"}], "description": "Afloat"},
    )
    assert [(each.place, each.url, each.headings, each.anchors) for each in found] == [
        (0, "a", [], ["boats"]),
        (1, "a#sails", [], []),
        (2, "a#late", ["Sails"], ["jib", "inside"]),
        (3, "a#oars", [], []),
    ]
    assert (found[0].keywords, found[0].context) == (["dinghy", "skiff", "water", "sport"], "Afloat")
    assert not any(each.keywords or each.context for each in found[1:])


def test_a_link_belongs_to_its_sentence_or_row(entries):
    (entry,) = entries(
        text("One  is\nhere. See ", Link("Two", "two.md"), " and ", Link("out", "https://x.example/"), ". "),
        text(Link("Three", reference_to("three")), " ends. Four ", Link("too", f"{BASE_URL}four")),
        Table([["Name"]], [[[""]], [["plain"]], [[Link("five", "#five")]]]),
        text(Link("", "six.md")),
    )
    assert [(each.text, *each.links) for each in entry.pieces if each.links] == [
        (" See Two and out.", "two.md"),
        ("Three ends.", "ref:three"),
        (" Four too", f"{BASE_URL}four"),
        ("| five |", "#five"),
    ]
    assert entry.links == ["six.md"]


def test_a_warning_is_one_unit_even_with_a_heading_inside(entries):
    warning = Admonition("danger", "", [text("It sinks."), heading(2, "Why"), text("A hole.")])
    entry, later = entries(warning, text("After."), heading(2, "Why"), text("Because."))
    assert groups(entry)[0] == ("WARNING", "", ["Danger: It sinks.", "Why:", "A hole."])
    assert (entry.anchors, later.url) == (["why"], "a#why-1")


@pytest.mark.parametrize(
    ("node", "lines", "grouping"),
    [
        (Admonition("tip", "", [text("Row.")]), ["Tip: Row."], "NOTE"),
        (Admonition("note", "Tides", [text("Wait.")]), ["Tides: Wait."], "NOTE"),
        (Admonition("warning", "Rocks", [text("Steer.")]), ["Warning: Rocks: Steer."], "WARNING"),
        (Admonition("deprecated", "Deprecated since 2", []), ["Deprecated since 2"], "WARNING"),
        (Admonition("note", "", [ItemList([[text("a")]])]), ["Note:", "- a"], "NOTE"),
        (text("**Caution:** Rocks. Steer."), ["**Caution:** Rocks.", " Steer."], "WARNING"),
        (tab("Why row?", text("No wind.")), ["Why row?", "No wind."], "INTRODUCTION"),
        (Code("x", "toml", "boat.toml"), ["boat.toml:", "```toml", "x\n"], "INTRODUCTION"),
        (ItemList([[tab("Rig", text("Tie."))], [text("Go.")]], 4), ["4. Rig: Tie.", "5. Go."], "STEPS"),
    ],
)
def test_a_label_stays_with_its_text(entries, node, lines, grouping):
    (entry,) = entries(node)
    assert groups(entry)[0] == (grouping, "", lines)


def test_a_label_with_nothing_after_it_does_not_dangle(entries):
    assert texts(*entries(Admonition("note", "", []), tab("Card"), text("Next."))) == ["Card", "Next."]


def test_tabs_are_alternatives_with_their_languages(entries):
    choices = [
        tab("JavaScript", Code("a", "js")),
        tab("Node", Code("b", "js")),
        tab("Django", Code("c", "sh"), Code("d", "py")),
    ]
    (entry,) = entries(text("First. Send it."), Alternatives(choices))
    assert [each[1:] for each in groups(entry) if each[0] == "CHOICE"] == [
        ("javascript", ["```js", "a\n"]),
        ("javascript", ["Node:", "```js", "b\n"]),
        ("python", ["Django:", "```sh", "c\n", "```py", "d\n"]),
    ]
    assert groups(entry)[:2] == [
        ("INTRODUCTION", "", texts(entry)[1:]),
        ("ALTERNATIVES", "", texts(entry)[2:]),
    ]


@pytest.mark.parametrize(
    ("samples", "languages"),
    [
        ([Code("a", "py"), Code("b", "JavaScript"), Code("c", "json")], ["python", "javascript"]),
        ([Code("a", "js", "boat.js"), Code("b", "ts", "boat.ts")], ["javascript", "typescript"]),
        ([Code("a", "py"), Code("b", "python")], []),
        ([Code("a", "sh"), Code("b", "py")], []),
        ([Code("a", "py", "server.py"), Code("b", "js", "client.js")], []),
    ],
)
def test_adjacent_samples_in_different_languages_are_alternatives(entries, samples, languages):
    assert [each[1] for each in groups(*entries(*samples)) if each[0] == "CHOICE"] == languages


def test_headings_in_tabs_and_steps_open_sections(entries):
    tabs = Alternatives([tab(name, heading(2, "Install"), text("Run it.")) for name in ("Linux", "Windows")])
    steps = ItemList([[heading(2, "Moor"), text("Tie up.")], [text("Leave.")]], 1)
    assert [(each.url, texts(each)) for each in entries(tabs, steps)] == [
        ("a#install", ["Linux: Run it."]),
        ("a#install-1", ["Windows: Run it."]),
        ("a#moor", ["Tie up.", "2. Leave."]),
    ]


def test_each_api_object_is_an_entry(entries):
    method = ApiObject(
        "method", "sea.Boat.row", ["row(n)", "paddle(n)"], "", [text("Rows.")], ["sea.Boat.paddle"]
    )
    boat = ApiObject(
        "class", "sea.Boat", ["class Boat"], "sea.Boat", [text("Floats."), method, text("Well.")]
    )
    section, *objects = entries(heading(2, "Types"), text("Before."), boat, text("After."))
    assert texts(section) == ["Before.", "After."]
    assert [(each.title, each.object_kind, each.url, each.headings, texts(each)) for each in objects] == [
        ("sea.Boat", "class", "a#sea.Boat", ["Types"], ["class Boat", "Floats.", "Well."]),
        ("sea.Boat.row", "method", "a#sea.Boat", ["Types", "sea.Boat"], ["row(n)", "paddle(n)", "Rows."]),
    ]
    assert objects[1].aliases == ["sea.Boat.row", "sea.Boat.paddle"]
    assert [each.role for each in objects[1].pieces] == [Role.SUMMARY, Role.SUMMARY, Role.TEXT]


def test_too_many_sections_are_refused(entries):
    with pytest.raises(LimitError, match="limit of 50,000"):
        entries(*[heading(2, "Part")] * (MAX_SECTIONS + 1))


def random_nodes(rng, numbers, depth):
    """Each word, anchor and link is a new number after `w`, `id` or `to`."""

    def word():
        return f"w{next(numbers)}"

    def inline():
        parts = [lambda: f"{word()}. And ", lambda: Link(word(), f"to{next(numbers)}"), lambda: f" {word()}:"]
        parts.append(lambda: Anchor(f"id{next(numbers)}"))
        return [rng.choice(parts)() for _ in range(rng.randint(1, 3))]

    def inner():
        return random_nodes(rng, numbers, depth - 1)

    makers = [
        lambda: Paragraph(inline()),
        lambda: Paragraph(inline()),
        lambda: heading(rng.randint(2, 4), word()),
        lambda: Anchor(f"id{next(numbers)}"),
        lambda: Code(word(), rng.choice(["py", "js", "go", ""]), rng.choice([str, word])()),
        lambda: Table([inline()] * rng.randint(0, 1), [[inline()] for _ in range(rng.randint(0, 2))]),
    ]
    containers = [
        lambda: ItemList([inner(), inner()], rng.choice([None, 1])),
        lambda: Admonition(rng.choice(["note", "warning"]), word(), inner()),
        lambda: Labelled(inline(), inner()),
        lambda: Alternatives([Labelled(inline(), inner()) for _ in range(2)]),
        lambda: ApiObject("function", word(), [word()], f"id{next(numbers)}", inner()),
    ]
    return [rng.choice(makers + containers * bool(depth))() for _ in range(rng.randint(0, 4))]


def test_any_tree_keeps_its_words_links_and_anchors_in_groups_that_nest(entries):
    for seed in range(400):
        nodes = random_nodes(random.Random(seed), count(), 3)
        given = repr(nodes)
        found = entries(*nodes)
        kept = {
            r"w\d+": [text for each in found for text in (each.name, *texts(each))],
            r"to\d+": [link for each in found for link in each.all_links],
            r"id\d+": [name for each in found for name in (each.url, *each.anchors)],
        }
        for pattern, values in kept.items():
            assert set(re.findall(pattern, " ".join(values))) == set(re.findall(pattern, given)), seed
        for entry in found:
            ends = [len(entry.pieces)]
            for at, piece in enumerate(entry.pieces):
                ends = [end for end in ends if end > at]
                for group in piece.opens:
                    assert at + group.size <= ends[-1], seed
                    ends.append(at + group.size)
                assert piece.form != Form.CODE or not piece.opens
