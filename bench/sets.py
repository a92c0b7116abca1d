"""Labelled sets: a folder with `docs/` and `queries.jsonl`, named for its language as in `aws-en`."""

from dataclasses import dataclass
from pathlib import Path

from indexer.build import build
from indexer.config import load_config
from search.evaluation.questions import read_questions
from search.evaluation.recall import Question
from search.index.languages import language_code

BASE_URL = "https://docs.example.com/"
SAMPLE = Path(__file__).parent.parent / "corpus"


@dataclass
class LabelledSet:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def docs(self) -> Path:
        return self.folder / "docs" if (self.folder / "docs").is_dir() else self.folder

    @property
    def language(self) -> str:
        return language_code(self.name.rpartition("-")[2]) if "-" in self.name else ""

    def questions(self) -> list[Question]:
        return read_questions(self.folder / "queries.jsonl")

    def build(self, out: Path) -> Path:
        if (config := self.folder / "docbudget.toml").is_file():
            build(*load_config(config, []), out)
        else:
            build(*load_config(None, [self.docs], base_url=BASE_URL, language=self.language), out)
        return out


def find_sets(folders: list[Path]) -> list[LabelledSet]:
    """Each folder is a set, or holds sets."""
    patterns = ("queries.jsonl", "*/queries.jsonl")
    files = [
        path for folder in folders or [SAMPLE] for each in patterns for path in sorted(folder.glob(each))
    ]
    if not files:
        raise SystemExit(f"No queries.jsonl in or just under {', '.join(map(str, folders))}.")
    return [LabelledSet(path.parent) for path in files]
