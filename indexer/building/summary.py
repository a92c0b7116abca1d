"""What a build found in each site, for the lines that it ends with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import orjson

from indexer.readers.formats import FileRole, role_of
from indexer.sites.links import web_address
from indexer.sites.source_file import SourceFile
from indexer.sources.audience import Restricted
from indexer.sources.version_names import newest_first
from search.index.batch import ENTRY_ROW, ENTRY_TABLE, LABELS, Batch
from search.index.model import Label

_MOST_LISTED = 6


@dataclass
class SiteSummary:
    name: str
    folder: str
    # `fetched` for the copy of a live site, and `files` for pages that are served as they are.
    generator: str
    address: str
    pages: int
    # The commonest first.
    languages: list[str]
    # The default first.
    versions: list[str]
    sample: str


@dataclass
class RestrictedSummary:
    """What was left out because the index's audience may not read it."""

    # Of pages, blocks and operations.
    counts: dict[str, int]
    # Those that may read some of it.
    audiences: list[str]


def summarise_restricted(found: Iterable[Restricted]) -> RestrictedSummary:
    listed = list(found)
    counts = Counter(each.kind for each in listed)
    return RestrictedSummary(dict(counts), sorted({name for each in listed for name in each.viewers}))


@dataclass
class PackageSummary:
    package: str
    version: str
    objects: int
    pages: int


def summarise_packages(written: Iterable[tuple[SourceFile, Batch]]) -> list[PackageSummary]:
    found: dict[str, PackageSummary] = {}
    for file, batch in written:
        if name := file.source.package:
            summary = found.setdefault(name, PackageSummary(name, file.version, 0, 0))
            if role_of(file.relative) is FileRole.CODE:
                summary.objects += int(np.frombuffer(batch[ENTRY_TABLE], ENTRY_ROW)["is_object"].sum())
            else:
                summary.pages += 1
    return list(found.values())


def package_lines(packages: Sequence[PackageSummary]) -> list[str]:
    return [
        f"Package {each.package} {each.version}: API objects {each.objects:,}, pages {each.pages:,}"
        for each in packages
    ]


def summarise(written: Iterable[tuple[SourceFile, Batch]]) -> list[SiteSummary]:
    """Specs and catalogues are no pages, so a source of only those has no summary."""
    by_site: dict[int, list[tuple[SourceFile, Label]]] = defaultdict(list)
    for file, batch in written:
        if role_of(file.relative) is not FileRole.API and not file.source.package:
            by_site[id(file.site)].append((file, Label(*orjson.loads(batch[LABELS].partition(b"\n")[0]))))
    return [_summary(pages) for pages in by_site.values()]


def _summary(pages: list[tuple[SourceFile, Label]]) -> SiteSummary:
    files = [file for file, _ in pages]
    first = files[0]
    by_use = [each for each, _ in Counter(label.language for _, label in pages).most_common()]
    typical = [
        each for each in pages if each[0].in_default_version and each[1].language == by_use[0]
    ] or pages
    is_fetched = all(file.address for file in files) and not first.source.base_url
    generator = first.site.generator if any(file.place for file in files) else "files"
    sample = typical[len(typical) // 2][1].url
    # Fetched pages, and those with a canonical link, have an address that no base URL gives.
    host = "/".join(sample.split("/")[:3]) + "/" if all(web_address(each.url) for _, each in pages) else ""
    return SiteSummary(
        name=first.source.name,
        folder=str(first.source.path / first.site.label if first.site.label else first.source.path),
        generator="fetched" if is_fetched else generator,
        address=first.source.base_url or host,
        pages=len(files),
        languages=by_use,
        versions=_versions(files),
        sample=sample,
    )


def _versions(files: list[SourceFile]) -> list[str]:
    """The default, then the others from the newest."""
    defaults = {file.version for file in files if file.in_default_version}
    versions = newest_first(file.version for file in files if file.version)
    return sorted(versions, key=lambda each: each not in defaults)


def summary_lines(
    sites: Sequence[SiteSummary], passed_over: Mapping[str, str], restricted: RestrictedSummary
) -> list[str]:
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
    if restricted.counts:
        counts = ", ".join(
            f"{count:,} {kind}{'s' * (count != 1)}" for kind, count in restricted.counts.items()
        )
        remedy = (
            f" --audience adds those of: {_listed(restricted.audiences)}." if restricted.audiences else ""
        )
        lines.append(f"Restricted, and left out: {counts}.{remedy}")
    return lines


def _listed(items: Sequence[str], separator: str = ", ") -> str:
    more = len(items) - _MOST_LISTED
    return separator.join(items[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
