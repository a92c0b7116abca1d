"""Compares one author's words with another's, so that no sentence is said twice."""

import re
from collections.abc import Iterable

from indexer.api.operations import sentence_key, without
from search.index.model import Form, Piece


class Said:
    def __init__(self, sentences: Iterable[str]) -> None:
        self._known = set(map(sentence_key, sentences))

    def new_in(self, prose: list[Piece]) -> list[Piece]:
        """Only the sentences of paragraphs go: a list, a table or a sample stays whole."""
        repeated = set()
        in_paragraph = False
        for at, piece in enumerate(prose):
            in_paragraph = in_paragraph if piece.form == Form.CONTINUATION else piece.form == Form.LINE
            stands_alone = in_paragraph and not piece.opens and not piece.announces
            if stands_alone and sentence_key(piece.text) in self._known:
                repeated.add(at)
        self._known.update(sentence_key(piece.text) for piece in prose)
        return without(prose, repeated) if repeated else prose


def stems(name: str) -> set[str]:
    """The beginnings of its words, so that `index` meets `indexes`."""
    return {
        word.lower().removesuffix("s")[:5] for word in re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]+", name)
    }
