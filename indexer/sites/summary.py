"""What a build found in each site, for the lines that it ends with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from indexer.source_file import SourceFile
from indexer.versions import newest_first

_MOST_LISTED = 6


@dataclass
class SiteSummary:
    name: str
    folder: str
    # `fetched` for the copy of a live site.
    generator: str
    address: str
    pages: int
    # The commonest first.
    languages: list[str]
    # The default first.
    versions: list[str]
    sample: str


def summarise(pages: Iterable[tuple[SourceFile, str, str]]) -> list[SiteSummary]:
    """`pages` holds each indexed page's file, link and language."""
    by_site: dict[int, list[tuple[SourceFile, str, str]]] = defaultdict(list)
    for page in pages:
        by_site[id(page[0].site)].append(page)
    return [_summary(*map(list, zip(*each, strict=True))) for each in by_site.values()]


def _summary(files: list[SourceFile], links: list[str], languages: list[str]) -> SiteSummary:
    first, by_use = files[0], [language for language, _ in Counter(languages).most_common()]
    defaults = {file.version for file in files if file.in_default_version}
    versions = newest_first(file.version for file in files if file.version)
    typical = [
        link
        for file, link, language in zip(files, links, languages, strict=True)
        if file.in_default_version and language == by_use[0]
    ] or links
    is_fetched = all(file.address for file in files) and not first.source.base_url
    return SiteSummary(
        name=first.source.name,
        folder=str(first.source.path / first.site.label if first.site.label else first.source.path),
        generator="fetched" if is_fetched else first.site.generator,
        address="/".join(first.address.split("/")[:3]) + "/" if is_fetched else first.source.base_url,
        pages=len(files),
        languages=by_use,
        versions=sorted(versions, key=lambda each: each not in defaults),
        sample=typical[len(typical) // 2],
    )


def summary_lines(sites: Sequence[SiteSummary], passed_over: Mapping[str, str]) -> list[str]:
    lines = []
    for site in sites:
        address = site.address or "no address (links are file paths; give --base-url)"
        facts = [f"{site.pages:,} page{'s' * (site.pages != 1)}", _listed(site.languages)]
        if site.versions:
            facts.append(f"versions {_listed([f'{site.versions[0]} (default)', *site.versions[1:]])}")
        lines += [
            f"Site {site.folder}{f' ({site.name})' * bool(site.name)}: {site.generator}, {address}",
            f"  {'; '.join(facts)}",
            f"  for example {site.sample}",
        ]
    if reasons := Counter(each.partition(" (")[0] for each in passed_over.values()).most_common():
        lines.append("Passed over: " + _listed([f"{reason} ({count:,})" for reason, count in reasons], "; "))
    return lines


def _listed(items: Sequence[str], separator: str = ", ") -> str:
    more = len(items) - _MOST_LISTED
    return separator.join(items[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
