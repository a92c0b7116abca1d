"""Reads and adds to a file of labelled questions, one JSON object a line."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from search.errors import InputError, RequestError
from search.evaluation.recall import Proof, Question, words
from search.files import load_table, read_text
from search.query.request import Request
from search.saving import save_text, saved_text
from search.terminal import printable

_ARGUMENTS = ("alternatives", "source", "version", "language", "kind", "codeLanguage")
_SHAPE = (
    'Write each line as {"query": "…", "url": "…"}, with "name" or "needs" in place of "url" if you wish.'
)


def read_questions(path: Path) -> list[Question]:
    questions = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if line.strip():
            try:
                questions.append(_question(orjson.loads(line), number, f"{path}:{number}"))
            except orjson.JSONDecodeError as error:
                raise InputError(f"{path}:{number}: not valid JSON: {error.msg}.", _SHAPE) from error
            except RequestError as error:
                raise InputError(f"{path}:{number}: {error.cause}", _SHAPE) from error
    if not questions:
        raise InputError(f"{path}: holds no question.", _SHAPE)
    return questions


def add_questions(path: Path, records: Sequence[Mapping[str, object]]) -> int:
    """Adds those that the file does not ask yet, so that its owner's labels stay. Returns how many."""
    text = saved_text(path)
    asked = {each.query.lower() for each in read_questions(path)} if text.strip() else set()
    lines = [
        printable(orjson.dumps(each).decode()) for each in records if str(each["query"]).lower() not in asked
    ]
    ending = "\n" if text and not text.endswith("\n") else ""
    save_text(path, text + ending + "".join(f"{line}\n" for line in lines))
    return len(lines)


def _question(record: Any, number: int, where: str) -> Question:
    if not isinstance(record, dict):
        raise InputError(f"{where}: not a JSON object.", _SHAPE)
    arguments = {name: record[name] for name in _ARGUMENTS if record.get(name) is not None}
    query = Request.of({"query": record.get("query"), **arguments}).query
    is_open = record.get("found") is True and not record.get("needs") and not _simple(record)
    return Question(str(record.get("id", number)), query, [] if is_open else _needs(record, where), arguments)


def _needs(record: dict[str, Any], where: str) -> list[list[Proof]]:
    needs = record.get("needs") or [[_simple(record)]]
    if not isinstance(needs, list) or not all(isinstance(need, list) and need for need in needs):
        raise InputError(f"{where}: needs is not a list of lists.", _SHAPE)
    evidence = [[load_table(Proof, option, where) for option in need] for need in needs]
    if not all(words(each.passage) or each.name or each.url for need in evidence for each in need):
        raise InputError(f"{where}: nothing is expected.", _SHAPE)
    return evidence


def _simple(record: dict[str, Any]) -> dict[str, Any]:
    stated: dict[str, Any] = {
        key: record[key] for key in ("url", "name", "passage") if record.get(key) is not None
    }
    if isinstance(expected := record.get("expected"), str):
        is_link = " " not in expected and any(mark in expected for mark in "/#")
        stated["url" if is_link else "name"] = expected
    return stated
