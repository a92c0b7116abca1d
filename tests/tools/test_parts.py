import json

import pytest

from search.errors import RequestError
from tests.support import BASE_URL, count
from tests.tools.support import SITE, call, engine_of, parts, refused, substance


def link_to(engine, name):
    return next(url for url in engine.snapshot.page_urls if url.startswith(BASE_URL + name))


def test_reading_loses_and_repeats_nothing(hard, hard_page):
    name, source = hard_page
    url = link_to(hard, name)
    read = parts(hard, "documentation_read", 100, url=url)
    assert substance(*read) == substance("## Page", url, source)
    assert all(page.strip() and page.count("```") % 2 == 0 for page in read)


def test_fetching_loses_and_repeats_nothing(hard, hard_page):
    name, source = hard_page
    texts, following = [], link_to(hard, name)
    while following:
        reply = call(hard, "fetch", id=following, tokenBudget=150)
        assert count(reply.text) <= 150
        following = reply.next_cursor
        texts.append(json.loads(reply.text)["text"].removesuffix(f'Cut for budget; fetch "{following}"'))
    assert substance(*texts) == substance(source)


def test_long_titles_are_paged_too(hard):
    url = link_to(hard, "title")
    small, large = (parts(hard, "documentation_read", budget, url=url) for budget in (100, 4800))
    assert substance(*small) == substance(*large)
    assert small[-1].endswith("Second.")


def test_a_link_that_cannot_fit_is_left_out_and_never_cut(hard):
    read = parts(hard, "documentation_read", 100, url=link_to(hard, "x9-"))
    assert substance(*read) == substance("## Faraway", "The faraway text.")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search_api", {"query": "project", "limit": 20}),
        ("describe_api", {"path": "/tokens"}),
        ("toolset_read", {"domain": "deployment"}),
        ("read_skill", {"name": "first-deployment"}),
    ],
)
def test_small_pages_add_up_to_the_large_one(engine, tool, arguments):
    small = parts(engine, tool, 100, **arguments)
    assert len(small) > 1
    assert substance(*small) == substance(*parts(engine, tool, 4800, **arguments))


def test_a_page_does_not_end_on_a_lead_in(engine):
    read = parts(engine, "documentation_read", 100, url=f"{SITE}en/deployments/#roll-back-a-deployment")
    assert not any(page.endswith(":") for page in read)


def test_the_budget_may_change_between_pages(hard):
    url = link_to(hard, "line")
    first = call(hard, "documentation_read", url=url, tokenBudget=100)
    second = call(hard, "documentation_read", url=url, tokenBudget=300, cursor=first.next_cursor)
    last_word = first.text.split("\n\n")[0].split()[-1]
    assert second.text.split()[0] == f"word{int(last_word.removeprefix('word')) + 1}"


def test_a_cursor_from_an_older_index_is_stale(index_of):
    old, new = (engine_of(index_of({"a.md": f"# A\n\n{text * 99}"})) for text in ("Old one. ", "New one. "))
    url = link_to(old, "a")
    cursor = call(old, "documentation_read", url=url, tokenBudget=100).next_cursor
    assert refused(new, "documentation_read", url=url, cursor=cursor).code == "stale_cursor"


def test_a_cursor_holds_only_for_its_own_call(engine):
    url = f"{SITE}en/tokens/"
    cursor = call(engine, "documentation_read", url=url, tokenBudget=100).next_cursor
    stem = cursor.partition("-")[0]
    for error in (
        refused(engine, "documentation_read", url=f"{SITE}en/domains/", cursor=cursor),
        refused(engine, "toolset_read", cursor=cursor),
        *(
            refused(engine, "documentation_read", url=url, cursor=wrong)
            for wrong in ("2", f"{stem}-99-0", f"{stem}-0-999", f"{stem}-0-2-99999")
        ),
    ):
        assert error.code == "invalid_cursor"


def test_a_fetch_whose_link_cannot_fit_says_so(hard):
    with pytest.raises(RequestError, match="Raise tokenBudget"):
        call(hard, "fetch", id=link_to(hard, "x9-"), tokenBudget=100)


def test_a_read_pauses_where_its_section_ends_and_its_cursor_goes_on(engine):
    section, rest = parts(engine, "documentation_read", 4800, url=f"{SITE}en/tokens/#scopes")
    assert section.count("## ") == 1 and rest.startswith("## Revoke a token")
