from bench.fidelity import compare
from tests.support import write_files


def test_the_comparison_finds_broken_links_and_missing_words(built, tmp_path):
    result = built(
        {"a.md": "# Boats\n\nThey float.\n\n## Oars\n\nTwo.\n\n## Sails\n\nOne.", "b.md": "Gone."},
        site="mkdocs",
    )
    page = """<nav>Menu</nav><main><h1>Boats</h1>They float well.<h2 id="oars">Oars</h2>Two.
        <h2>Sails</h2>One.<div class="toctree-wrapper"><li>Keels<li>Masts</div></main>"""
    found = compare(result.entries, write_files(tmp_path / "site", {"a/index.html": page, "c.html": "Extra"}))
    assert [url.partition(".com/")[2] for url in found.broken_links] == ["a/#sails", "b/"]
    assert (found.share_of_links, found.share_of_words) == (2 / 4, 7 / 8)
    assert found.other_pages == {"c.html": 1}
    assert found.listed_words == 2
