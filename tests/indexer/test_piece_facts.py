"""What the renderer records, so that the index need not read it from the text."""

import json
from dataclasses import replace

import pytest

from search.index.batch import make_batches
from search.index.cohesion import bonds
from search.index.manifest import BuildOptions
from search.index.migration import derive_again
from search.index.model import Entry, Form, Piece
from search.index.snapshot import Snapshot
from search.index.writer import IndexWriter
from search.text.tokens import DEFAULT_ENCODING, token_counter

PAGE = """# Deck

**Winches**

Oil these:

- The drum
  - Its pawls

  A second paragraph.
- **The handle**
- [The shop](shop.md)

See [the shop](shop.md)!
"""
SPEC = {
    "openapi": "3.1.0",
    "info": {"title": "Boats", "description": "All about boats."},
    "paths": {"/boats": {"get": {"operationId": "list", "summary": "List boats"}}},
    "components": {"schemas": {"Boat": {"properties": {"mast": {"properties": {"height": {}}}}}}},
}


def test_labels_lead_ins_and_depths_are_stored(built):
    pieces = built({"a.md": PAGE})["Deck"].pieces
    assert [each.text for each in pieces if each.is_label] == ["**Winches**"]
    assert [each.text for each in pieces if each.announces] == ["Oil these:"]
    assert [each.depth for each in pieces if each.form == Form.ITEM] == [0, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("line", "is_bare"),
    [
        ("- [Winch oil](b.md)", True),
        ("- [Why oil a winch?](b.md)", True),
        ("**[Winch oil](b.md)**", True),
        ("- [Winch oil](b.md): where to buy it", True),
        ("Never skip [the oil](b.md)!", False),
        ("Did you buy [the oil](b.md)?", False),
        ("请先阅读[润滑](b.md)。", False),
        ("[Winch oil](b.md):", False),
    ],
)
def test_a_link_is_bare_only_outside_a_sentence(built, line, is_bare):
    index = built({"a.md": f"# Deck\n\n{line}"}).index
    assert Snapshot.open(index).pieces["is_bare_link"].tolist() == [is_bare]


@pytest.mark.parametrize(
    ("caption", "is_bare"), [("Where to buy it", True), ("It is sold by the litre.", False)]
)
def test_a_card_is_a_bare_link_unless_its_caption_is_a_sentence(built, caption, is_bare):
    index = built({"a.mdx": f'# Deck\n\n<Card title="Winch oil" href="/b">\n{caption}\n</Card>'}).index
    assert Snapshot.open(index).pieces["is_bare_link"].tolist() == [is_bare]


def test_an_entry_states_whether_it_is_a_card(built):
    result = built({"openapi.json": json.dumps(SPEC)})
    assert [each.name for each in result.entries if each.is_section] == ["Boats"]
    assert [each.name for each in result.entries if each.is_card] == ["GET /boats", "Boat"]
    facts = [(each.announces, each.depth) for each in result["Boat"].pieces]
    assert facts == [(True, 0), (False, 0), (False, 1)]
    assert Entry("resource", "Deck", "", aliases=["Top"]).is_section


def test_bonds_follow_the_facts_and_not_the_text():
    pieces = [
        Piece("**a**"),
        Piece("b", announces=True),
        Piece("c", Form.ITEM),
        Piece("d", Form.ITEM, depth=1),
    ]
    bonded = bonds(Entry("resource", "Deck", "", pieces), [1] * 4)
    assert bonded.leads_in == [False, True, False, False]
    assert bonded.needs == [0, 0, 1, 1]


@pytest.mark.parametrize("version", [1, 2])
def test_earlier_formats_get_the_same_facts_from_their_text(built, tmp_path_factory, version):
    current = built({"a.md": PAGE, "openapi.json": json.dumps(SPEC)}).entries
    without_facts = [
        replace(entry, pieces=[Piece(*each[:5]) for each in entry.pieces], is_resource_card=False)
        for entry in current
    ]
    assert without_facts != current
    earlier, migrated = tmp_path_factory.mktemp("earlier"), tmp_path_factory.mktemp("migrated")
    with IndexWriter(earlier, BuildOptions(DEFAULT_ENCODING)) as writer:
        writer.add(next(make_batches([without_facts], token_counter(DEFAULT_ENCODING))))
        manifest = replace(writer.finish(), format=version)
    opened = Snapshot(migrated, derive_again(earlier, manifest, migrated))
    assert [(each.is_card, each.pieces) for each in opened.all_entries()] == [
        (each.is_card, each.pieces) for each in current
    ]
