"""Tells apart the pages of one product that have the same title, such as two called Quick start."""

from collections import Counter, defaultdict

from search.index.heads import path_names
from search.index.model import Entry
from search.text.analysis import fold

QUALIFIERS = "qualifiers.json"


class Namesakes:
    def __init__(self) -> None:
        # The file of each page, by its link.
        self._by_title: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)

    def add(self, entry: Entry) -> None:
        if entry.is_section:
            pages = self._by_title[entry.source, entry.version, entry.language, fold(entry.page_title)]
            pages[entry.page_url] = entry.file

    def qualifiers(self) -> dict[str, str]:
        """By a page's link."""
        found: dict[str, str] = {}
        for files in self._by_title.values():
            if len(files) > 1:
                found |= _telling_names({url: path_names(file) for url, file in files.items()})
        return found


def _telling_names(paths: dict[str, tuple[str, ...]]) -> dict[str, str]:
    """For each path: the first name that it alone has, else all that not every other has too."""
    uses = Counter(name for names in paths.values() for name in set(names))
    found = {}
    for url, names in paths.items():
        differing = [each for each in names if uses[each] < len(paths)]
        if differing:
            found[url] = next((each for each in differing if uses[each] == 1), "/".join(differing))
    return found
