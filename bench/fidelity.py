"""Compares the index of a source with the site that its own generator built from it.

    python -m bench.fidelity SOURCE BUILT [--site NAME] [--worst N]

The built pages are read here with a few selectors, and not by the indexer's HTML reader.
"""

import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote, urlsplit

import typer
from selectolax.lexbor import LexborHTMLParser

from bench.sets import BASE_URL
from indexer.building.build import build
from indexer.discovery.config import load_config
from search.index.model import Entry
from search.index.snapshot import Snapshot

_MAIN = (".theme-doc-markdown", "[role=main]", "main article", "main", "body")
_NOT_CONTENT = "script, style, svg, nav, .headerlink, .hash-link, .linenos"
# Sphinx fills these with the headings and the objects of other pages, whose entries have them.
_CONTENTS = ".toctree-wrapper"
_BLOCKS = "p, div, li, dt, dd, td, th, pre, br, label, summary, sup, sub, h1, h2, h3, h4, h5, h6"
_WORD = re.compile(r"[^\W_]+")


@dataclass
class BuiltPage:
    ids: set[str]
    words: Counter[str]
    # Those of them that are in a generated table of contents.
    listed: Counter[str]

    @classmethod
    def read(cls, path: Path) -> "BuiltPage":
        html = LexborHTMLParser(path.read_bytes(), encoding=True)
        ids = {
            name
            for node in html.css("[id], a[name]")
            for name in (node.id, node.attributes.get("name"))
            if name
        }
        main = next(filter(None, map(html.css_first, _MAIN)))
        for node in main.css(_NOT_CONTENT):
            node.decompose(recursive=False)
        for node in main.css(_BLOCKS):
            node.insert_before(" ")
            node.insert_after(" ")
        listed = " ".join(node.text() for node in main.css(_CONTENTS))
        return cls(ids, _words(main.text()), _words(listed))


@dataclass
class Comparison:
    links: int = 0
    broken_links: list[str] = field(default_factory=list)
    words: int = 0
    # For each built page that an entry links to, its words that no entry of that page has.
    missing_words: dict[str, Counter[str]] = field(default_factory=dict)
    # The words of generated tables of contents that their own page's entries lack. Not in `words`.
    listed_words: int = 0
    # Built pages that no entry links to, such as a search page, with their number of words.
    other_pages: dict[str, int] = field(default_factory=dict)

    @property
    def share_of_links(self) -> float:
        return (self.links - len(self.broken_links)) / max(self.links, 1)

    @property
    def share_of_words(self) -> float:
        missing = sum(each.total() for each in self.missing_words.values())
        return (self.words - missing) / max(self.words, 1)


def compare(entries: list[Entry], built: Path) -> Comparison:
    by_file: defaultdict[Path | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_file[_built_file(built, entry.url)].append(entry)
    result = Comparison()
    for path, own in by_file.items():
        # A section without text is never shown, and neither is its link.
        urls = dict.fromkeys(entry.url for entry in own if entry.pieces)
        result.links += len(urls)
        if path is None:
            result.broken_links += urls
            continue
        page = BuiltPage.read(path)
        result.broken_links += [url for url in urls if unquote(urlsplit(url).fragment) not in {"", *page.ids}]
        missing = page.words - _entry_words(own)
        listed = missing & page.listed
        result.listed_words += listed.total()
        result.words += page.words.total() - listed.total()
        result.missing_words[str(path.relative_to(built))] = missing - listed
    for path in sorted(set(built.rglob("*.html")) - set(by_file)):
        result.other_pages[str(path.relative_to(built))] = BuiltPage.read(path).words.total()
    return result


def _built_file(built: Path, url: str) -> Path | None:
    route = unquote(urlsplit(url).path).lstrip("/")
    candidates = (built / route, built / route / "index.html", built / f"{route}.html")
    return next((each for each in candidates if each.suffix == ".html" and each.is_file()), None)


def _entry_words(entries: list[Entry]) -> Counter[str]:
    texts = [entries[0].page_title]
    for entry in entries:
        texts += [entry.name, *(piece.text for piece in entry.pieces)]
    return _words(" ".join(texts))


def _words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.casefold()))


def main(
    source: Path,
    built: Path,
    site: str = "",
    worst: Annotated[int, typer.Option(help="How many faults of each kind to list.")] = 5,
) -> None:
    """BUILT is the folder that would be served at the source's base URL."""
    with tempfile.TemporaryDirectory() as scratch:
        index = Path(scratch, "index")
        build(*load_config(None, [source], base_url=BASE_URL, site=site), index)
        result = compare(list(Snapshot.open(index).all_entries()), built)
    print(f"{result.share_of_links:.2%} of {result.links:,} links resolve")
    for url in result.broken_links[:worst]:
        print(f"  {url.removeprefix(BASE_URL)}")
    pages = len(result.missing_words)
    print(f"{result.share_of_words:.2%} of {result.words:,} words on {pages:,} pages are in entries")
    if result.listed_words:
        share = result.share_of_words * result.words / (result.words + result.listed_words)
        print(f"  {share:.2%} with the {result.listed_words:,} that only a generated table of contents has")
    for name, missing in sorted(result.missing_words.items(), key=lambda each: -each[1].total())[:worst]:
        print(f"  {name} lacks {missing.total():,}: {' '.join(word for word, _ in missing.most_common(12))}")
    others = Counter(result.other_pages)
    print(f"{len(others):,} built pages, with {others.total():,} words, have no entry")
    for name, count in others.most_common(worst):
        print(f"  {name}: {count:,}")


if __name__ == "__main__":
    typer.run(main)
