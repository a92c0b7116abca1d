"""The version of each page of a site that publishes several."""

from collections import defaultdict
from collections.abc import Iterable
from posixpath import commonpath, dirname

from indexer.fetch.findings import Page
from indexer.sources.fetched import PageVersion


def page_versions(pages: Iterable[Page]) -> dict[str, PageVersion]:
    """By address. The default is the version that the site serves with no prefix."""
    collections: dict[str, dict[str, list[Page]]] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        if page.stated.version:
            collections[page.stated.collection][page.stated.version].append(page)
    found: dict[str, PageVersion] = {}
    for collection, versions in collections.items():
        default = min(versions, key=lambda name: _prefix_rank(name, versions[name]))
        for name, members in versions.items() if len(versions) > 1 else ():
            # Docusaurus shows the docs that it calls current as "next", once there is a release.
            shown = "next" if name == "current" and name != default else name
            found |= {str(each.url): PageVersion(shown, name == default, collection) for each in members}
    return found


def _prefix_rank(name: str, pages: list[Page]) -> tuple[bool, int, str]:
    """A prefix is most often the version's name, but a site may choose any."""
    paths = [page.url.path for page in pages]
    prefixes = {name, "next"} if name == "current" else {name}
    is_named = all(prefixes.intersection(path.split("/")) for path in paths)
    # Translations lie deeper, under their locales.
    top = min(paths, key=lambda path: path.count("/")).split("/")[1]
    shared = commonpath([dirname(path) for path in paths if path.split("/")[1] == top])
    return is_named, shared.rstrip("/").count("/"), name
