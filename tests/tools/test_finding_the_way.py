"""A read reaches every entry that a search shows, and maps the pages."""

import json
import re

import pytest

from search.query.request import Request
from tests.support import BASE_URL, count
from tests.tools.support import SITE, call, engine_of, parts, refused

CODES = ["TooHot", "TooCold", "LidOpen"]
SHARED_LINKS = {
    "docbudget.toml": "".join(
        f'[[source]]\nname = "{name}"\npath = "{path}"\n{more}\n'
        for name, path, more in [
            ("kiln", "new", 'version = "5.0"'),
            ("kiln", "old", 'version = "4.0"'),
            ("kiln", "errors.json", 'link = "https://example.com/api#errors"'),
            ("wheel", "wheel", ""),
            ("wheel", "api.json", ""),
        ]
    ),
    "new/README.md": "# Start\n\nThe damper takes a percentage.\n\n## Care\n\nDust the damper.\n",
    "old/README.md": "# Start\n\nThe damper has notches.\n\n## Care\n\nOil the damper.\n",
    "wheel/README.md": "# Start\n\nA wheel has no damper.\n\n## Care\n\nSponge the damper off.\n",
    "errors.json": json.dumps([{"code": each, "message": f"The damper is {each}."} for each in CODES]),
    "api.json": json.dumps(
        {
            "openapi": "3.1.0",
            "info": {"title": "Wheel"},
            "paths": {
                f"/{each}": {"get": {"summary": f"Read the damper's {each}"}} for each in ("age", "size")
            },
        }
    ),
}


@pytest.fixture(scope="module")
def shared(index_of):
    return engine_of(index_of(SHARED_LINKS))


@pytest.mark.parametrize("budget", [150, 300, 1200])
@pytest.mark.parametrize("version", ["", "4.0"])
def test_a_results_link_and_title_lead_to_its_own_text(shared, budget, version):
    answer, _ = shared.answer(Request.checked("damper", version=version), budget)
    assert answer.excerpts
    for excerpt in answer.excerpts:
        text = call(shared, "documentation_read", url=excerpt.url, title=excerpt.title, version=version).text
        own = text.split("\n\n## ")[0]
        assert all(line in own for line in excerpt.text.split("\n") if "…" not in line), (excerpt, text)


def test_a_title_that_was_cut_short_picks_what_it_can(shared):
    assert "Sponge" in call(shared, "documentation_read", url="README.md#care", title="wheel ›…").text
    errors = call(
        shared, "documentation_read", url="https://example.com/api#errors", title="kiln › Too…"
    ).text
    assert errors.startswith("2 entries have this link.")


def test_a_shared_link_says_how_to_pick(shared):
    errors = call(shared, "documentation_read", url="https://example.com/api#errors").text
    assert errors.startswith("3 entries have this link. Send title for one.")
    both = call(shared, "documentation_read", url="README.md").text
    assert both.startswith("This link is in several sources, read in this order: kiln, wheel.")
    assert "# wheel › Start\nA wheel has" in both and "notches" not in both
    one = call(shared, "documentation_read", url="README.md", source="wheel").text
    assert one.startswith("## Start") and "percentage" not in one


def test_a_version_is_read_or_refused(shared):
    def read(**arguments):
        return call(shared, "documentation_read", url="README.md#care", source="kiln", **arguments).text

    assert "Dust" in read() and "Oil" in read(version="v4.0") and "Oil" in read(version=4.0)
    error = refused(shared, "documentation_read", url="README.md", source="kiln", version="3")
    assert error.remedy == "It is in: 5.0, 4.0."
    assert "matches: Care" in refused(shared, "documentation_read", url="README.md", title="Cares").remedy


def test_a_cut_read_names_the_headings_to_come_and_each_can_be_read(engine):
    url = f"{SITE}en/deployments/"
    text = call(engine, "documentation_read", url=url, tokenBudget=150).text
    names = [each.name for each in engine.snapshot.on_page(url).values()]
    coming = [each for each in re.search(r"Still to come: (.*)\. Call", text)[1].split("; ") if each in names]
    assert coming[0] == next(each for each in names if f"# {each}\n" not in text)
    for name in coming:
        assert call(engine, "documentation_read", url=url, title=name).text.split("\n")[0].endswith(name)


def test_a_small_site_is_mapped_page_by_page(engine):
    text = call(engine, "documentation_read", tokenBudget=4800).text
    assert sorted(line.split()[-1] for line in text.split("\n")) == sorted(engine.snapshot.page_urls)
    assert f"- Access tokens {SITE}en/tokens/\n" in text


def test_the_map_keeps_products_and_versions_apart(shared):
    text = call(shared, "documentation_read").text
    assert text.count("README.md") == 2 and "## source: wheel" in text
    assert "api.json" not in call(shared, "documentation_read", source="kiln", version="4.0").text
    assert "5.0" in refused(shared, "documentation_read", version="9").remedy


@pytest.fixture(scope="module")
def large(index_of):
    files = {f"area{n % 3}/part{n % 12}/page{n}.md": f"# Topic {n}\n\nText {n}.\n" for n in range(120)}
    files |= {f"flat/page{n}.md": f"# Note {n}\n\nSee [this](page77.md) on {n}.\n" for n in range(110)}
    return engine_of(index_of(files))


@pytest.mark.parametrize("budget", [100, 400, 4800])
def test_folders_lead_to_every_page_of_a_large_site(large, budget):
    found, waiting = [], [""]
    while waiting:
        links = re.findall(
            r"https://\S+", "\n".join(parts(large, "documentation_read", budget, url=waiting.pop()))
        )
        waiting += [each for each in links if each.endswith("*")]
        found += [each for each in links if not each.endswith("*")]
    assert sorted(found) == sorted(large.snapshot.page_urls)


def test_one_reply_shows_every_folder_with_its_most_linked_titles(large):
    reply = call(large, "documentation_read", tokenBudget=300)
    assert not reply.next_cursor and count(reply.text) > 250
    assert f"- {BASE_URL}flat/* (110 pages): Note 77; " in reply.text
    assert refused(large, "documentation_read", url=f"{BASE_URL}none/*").code == "not_found"


def test_a_site_that_routes_after_its_hash_is_read_and_mended(index_of):
    link = f"{BASE_URL}#/shelves?id=wash"
    config = f'base_url = "{BASE_URL}"\n[[source]]\npath = "."\nsite = "docsify"\n'
    config += f'[[answer]]\nurl = "{link}"\nquestions = ["welded pots"]\n'
    page = "# Shelves\n\nStore them on edge.\n\n## Wash\n\nBrush on alumina.\n"
    engine = engine_of(
        index_of({"docbudget.toml": config, "shelves.md": page, "README.md": "# Home\n\nHello."})
    )
    assert call(engine, "documentation_search", query="welded").text.split("\n")[1] == link
    assert call(engine, "documentation_read", url=link).text.startswith(f"## Shelves › Wash\n{link}\nBrush")
    assert f"- Shelves {BASE_URL}#/shelves" in call(engine, "documentation_read").text
