"""How the command line built an index, so that `serve --watch` can do the same again."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from search.errors import DocBudgetError
from search.files import load_table
from search.index.layout import current_generation

# Not in the manifest, so never published: it names paths of this machine.
_FILE = "recipe.json"


@dataclass
class Recipe:
    # The working folder, to which the paths are relative.
    folder: Path
    sources: list[Path] = field(default_factory=list)
    config: Path | None = None
    flags: dict[str, str] = field(default_factory=dict)
    strict: bool = False
    audience: list[str] = field(default_factory=list)

    def save(self, index: Path) -> None:
        # A later build may have replaced the generation already.
        with suppress(OSError, DocBudgetError):
            (current_generation(index) / _FILE).write_text(json.dumps(asdict(self), default=str))

    @classmethod
    def of(cls, index: Path) -> "Recipe | None":
        with suppress(OSError, ValueError, DocBudgetError):
            return load_table(cls, json.loads((current_generation(index) / _FILE).read_bytes()), _FILE)
        return None

    def arguments(self, index: Path) -> list[str]:
        """For `python -m indexer`."""
        flags = {**self.flags, "out": index.absolute(), **({"config": self.config} if self.config else {})}
        options = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
        options += (f"--audience={name}" for name in self.audience)
        return ["build", "--json", *options, *["--strict"] * self.strict, "--", *map(str, self.sources)]
