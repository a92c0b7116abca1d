"""Labelled sets: a folder with `docs/` and `queries.jsonl`, named for its language as in `aws-en`."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

from indexer.building.build import build
from indexer.discovery.config import load_config
from search.evaluation.questions import read_questions
from search.evaluation.recall import Question
from search.index.snapshot import Snapshot
from search.text.languages import language_code

BASE_URL = "https://docs.example.com/"
BUDGETS = (100, 300, 1200, 4800)
# A third of each set, picked by the hash of its id, is kept out of sight while weights are chosen.
PARTS = ("all", "tuned", "held-out")
SAMPLE = Path(__file__).parent.parent / "corpus"


@dataclass
class LabelledSet:
    folder: Path
    # For a set that has only questions.
    shared_docs: Path | None = None
    # One of PARTS.
    part: str = "all"

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def docs(self) -> Path:
        return self.folder / "docs" if (self.folder / "docs").is_dir() else self.shared_docs or self.folder

    @property
    def language(self) -> str:
        return language_code(self.name.rpartition("-")[2]) if "-" in self.name else ""

    @property
    def asks_for_samples(self) -> bool:
        """Whether each question names, under `code`, the language that it wants a sample in."""
        return all("code" in each for each in self.lines("queries.jsonl"))

    @property
    def has_tasks(self) -> bool:
        """Whether each question is a coding task, which counts only if all its needs are met."""
        return all("task" in each for each in self.lines("queries.jsonl"))

    def questions(self) -> list[Question]:
        """Their alternatives may stand in a file of their own."""
        guesses = {
            str(each["id"]): {"alternatives": each["alternatives"]}
            for each in self.lines("alternatives.jsonl")
        }
        questions = (each for each in read_questions(self.folder / "queries.jsonl") if self._holds(each.id))
        return [replace(each, arguments={**each.arguments, **guesses.get(each.id, {})}) for each in questions]

    def lines(self, name: str) -> list[dict[str, Any]]:
        path = self.folder / name
        records = map(json.loads, filter(str.strip, path.read_text().splitlines())) if path.is_file() else ()
        return [each for each in records if self._holds(str(each.get("id", each.get("query"))))]

    def _holds(self, question_id: str) -> bool:
        return self.part in ("all", "held-out" if crc32(question_id.encode()) % 3 == 0 else "tuned")

    def build(self, out: Path) -> Path:
        if (config := self.folder / "docbudget.toml").is_file():
            build(*load_config(config, []), out)
        else:
            build(*load_config(None, [self.docs], base_url=BASE_URL, language=self.language), out)
        return out


def alternatives(question: Question) -> list[str]:
    return list(question.arguments.get("alternatives") or ())


def set_options(description: str) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("folders", nargs="*", type=Path, help="sets, or folders of sets; else corpus/")
    parser.add_argument("--docs", type=Path, help="the documentation of the sets that have none of their own")
    parser.add_argument(
        "--indexes", type=Path, help="keep the indexes here, so that the next run only rebuilds"
    )
    return parser


def built_sets(
    folders: list[Path], docs: Path | None, indexes: Path | None
) -> Iterator[tuple[LabelledSet, Snapshot]]:
    """Each folder is a set, or holds sets."""
    patterns = ("queries.jsonl", "*/queries.jsonl")
    files = [
        path for folder in folders or [SAMPLE] for each in patterns for path in sorted(folder.glob(each))
    ]
    if not files:
        raise SystemExit(f"No queries.jsonl in or just under {', '.join(map(str, folders))}.")
    with ExitStack() as stack:
        indexes = indexes or Path(stack.enter_context(TemporaryDirectory()))
        for path in files:
            labelled = LabelledSet(path.parent, docs)
            print(f"Running {labelled.name}", file=sys.stderr)
            out = indexes / (labelled.docs.name if labelled.docs == docs else labelled.name)
            yield labelled, Snapshot.open(labelled.build(out))
