"""What the rest of the documentation says of each entry: the sentences and the pages that link to it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.index.links import INBOUND_ROW
from search.index.tables import Tables, starts

# These bound what a search reads of an entry that all pages link to.
_MOST_SENTENCES = 24
_LONGEST_SENTENCE_TERMS = 60


def inbound(tables: Tables, links: NDArray[Any]) -> tuple[NDArray[Any], bytes]:
    """An `INBOUND_ROW` for each entry, and the terms that those rows count."""
    rows, pages = np.zeros(len(tables.entries), INBOUND_ROW), tables.entries["page"]
    _, page_numbers = np.unique(pages, return_inverse=True)
    across = links[pages[links["source"]] != pages[links["target"]]]
    linking = page_numbers[across["source"]]
    rows["pages"] = _distinct(across["target"], linking, len(rows))
    rows["pages_of_page"] = _distinct(page_numbers[across["target"]], linking, len(rows))[page_numbers]

    lengths = tables.pieces["terms"]
    firsts = starts(lengths)
    sentences: dict[int, dict[int, int]] = {}
    for piece, _, target in links[lengths[links["piece"]] <= _LONGEST_SENTENCE_TERMS].tolist():
        sentences.setdefault(target, {}).setdefault(int(tables.pieces["digest"][piece]), piece)
    parts = []
    for target, by_digest in sorted(sentences.items()):
        pieces = list(by_digest.values())
        # The sentences are evenly spread, so that the first pages by name do not speak for all.
        pieces = pieces[:: -(-len(pieces) // _MOST_SENTENCES)]
        parts += [tables.body_terms[firsts[each] : firsts[each + 1]].tobytes() for each in pieces]
        rows["terms"][target] = lengths[pieces].sum()
    return rows, b"".join(parts)


def _distinct(groups: NDArray[Any], members: NDArray[Any], size: int) -> NDArray[Any]:
    """How many different members each of `size` groups has."""
    return np.bincount(np.unique(groups.astype(np.int64) * size + members) // size, minlength=size)
