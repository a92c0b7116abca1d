"""A section that is about one route, and that operation, are one entry."""

import pytest

from tests.indexer.specs import spec

ROUTE = "DELETE /kilns/{kiln_id}/shelves/{shelf_id}"
OPERATION = {"operationId": "retire", "parameters": [{"name": "force", "in": "query"}]}
SPEC = spec({ROUTE.split()[1]: {"delete": OPERATION}}, servers=[{"url": "https://api.example.com/studio"}])
WORDS = "Moves its pots to the rack."
PATH = "/kilns/{k}/shelves/{s}"


def section(opening, heading="Retire a shelf"):
    return f"# Shelves\n\nAll about them.\n\n## {heading}\n\n{opening}\n\n{WORDS}\n"


ABOUT = {
    "line": section(f"`DELETE {PATH}`"),
    "bold method": section(f"**DELETE** `{PATH}`"),
    "label": section(f"Endpoint: `DELETE {PATH}`"),
    "fence": section(f"```http\nDELETE {PATH}?force=true HTTP/1.1\n```"),
    "request with headers": section(f"```http\nDELETE {PATH} HTTP/1.1\nHost: api.example.com\n```"),
    "colons": section("`DELETE /kilns/:kiln/shelves/:shelf/`"),
    "angles": section("`DELETE /kilns/<kiln>/shelves/<shelf>`"),
    "server's prefix": section(f"`DELETE /studio{PATH}`"),
    "version prefix": section(f"`DELETE /v2{PATH}`"),
    "whole address": section(f"`DELETE https://api.example.com/studio{PATH}`"),
    "heading": section("", f"Retire a shelf (`DELETE {PATH}`)"),
    "component": section(f'<Endpoint method="DELETE" path="{PATH}" />'),
    "component in lower case": section(f'<ApiRoute method="delete" url="{PATH}" />'),
    "subheading": section("").replace(WORDS, f"{WORDS}\n\n### HTTP request\n\n`DELETE {PATH}`"),
    "front matter": f"---\ntitle: Retire a shelf\nopenapi: delete {PATH}\n---\n\n{WORDS}\n",
    "with a file": f"---\ntitle: Retire a shelf\napi: a.json DELETE {PATH}\n---\n\n{WORDS}",
}
USING = {
    "sentence": section(f"When it cracks, call `DELETE {PATH}` and wait."),
    "step": section(f"Empty it, then send this request:\n\n`DELETE {PATH}`"),
    "sample with a body": section(f"```http\nDELETE {PATH}\nHost: api.example.com\n\n{{}}\n```"),
    "two routes": section(f"`DELETE {PATH}`\n\n`GET /kilns`"),
    "another method": section(f"`GET {PATH}`"),
    "unexplained prefix": section(f"`DELETE /teams/{{team}}{PATH}`"),
}


@pytest.mark.parametrize("page", ABOUT.values(), ids=ABOUT)
def test_the_entry_has_the_guides_title_words_and_link_and_the_specs_facts(built, page):
    result = built({"api.json": SPEC, "shelves.mdx": page})
    lines = result.lines(ROUTE)
    assert lines[0] == "Retire a shelf"
    assert {WORDS, "- force (query)"} <= set(lines)
    assert "/shelves.mdx" in result[ROUTE].url
    assert result.lines().count(WORDS) == 1


@pytest.mark.parametrize("page", USING.values(), ids=USING)
def test_a_guide_that_only_uses_a_route_stays_a_guide(built, page):
    result = built({"api.json": SPEC, "shelves.md": page})
    assert result["Retire a shelf"].kind == "resource"
    assert WORDS not in result.lines(ROUTE)


def test_a_heading_that_is_only_the_route_leaves_the_first_sentence_as_summary(built):
    result = built({"api.json": SPEC, "shelves.md": section("", f"DELETE {PATH}")})
    assert result[ROUTE].operation.summary == WORDS


def test_of_two_sections_on_a_route_the_one_named_like_the_operation_is_joined(built):
    special = section("`DELETE /kilns/{raku}/shelves/{tray}`", "Discard a cracked tray")
    result = built({"api.json": SPEC, "a.md": special, "b.md": ABOUT["line"]})
    assert result.lines(ROUTE)[0] == "Retire a shelf"


def test_another_products_guide_is_not_joined(built):
    config = '[[source]]\npath = "api.json"\nname = "a"\n[[source]]\npath = "shelves.md"\nname = "b"'
    result = built({"api.json": SPEC, "shelves.md": ABOUT["line"], "docbudget.toml": config})
    assert WORDS not in result.lines(ROUTE)
