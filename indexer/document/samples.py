"""What a tree says, or implies, about the languages of its samples."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from indexer.document.nodes import inline_text, walk
from indexer.document.pieces import fence_language
from indexer.document.tree import Alternatives, Code, Labelled, Node
from search.text.code_languages import PROGRAMMING_LANGUAGES, code_language, language_of_label


def sample_language(sample: Code) -> str:
    return code_language(fence_language(sample.language))


def choice_language(choice: Labelled) -> str:
    if named := language_of_label(inline_text(choice.label)):
        return named
    # A tab often installs its library in a shell before it shows the program.
    used = [sample_language(node) for node in walk(choice.children) if isinstance(node, Code)]
    return min(filter(None, used), key=lambda each: each not in PROGRAMMING_LANGUAGES, default="")


def repeats_language(label: str, sample: Code) -> bool:
    """`JavaScript` adds nothing to a `js` fence; `Node` and `Deno` do."""
    return label.strip().lower() in (fence_language(sample.language).lower(), sample_language(sample))


def with_alternatives(nodes: Sequence[Node]) -> Iterator[Node]:
    """Adjacent samples in different programming languages are one sample, written several times."""
    run: list[Code] = []
    for node in nodes:
        if run and not (isinstance(node, Code) and _retells(node, run)):
            yield _as_one(run)
            run = []
        if isinstance(node, Code) and sample_language(node) in PROGRAMMING_LANGUAGES:
            run.append(node)
        else:
            yield node
    if run:
        yield _as_one(run)


def _retells(sample: Code, earlier: list[Code]) -> bool:
    language = sample_language(sample)
    is_new = language in PROGRAMMING_LANGUAGES and language not in map(sample_language, earlier)
    # `server.py` and `client.js` are both needed.
    files = {PurePosixPath(each.title).stem.lower() for each in (sample, earlier[-1]) if "." in each.title}
    return is_new and len(files) < 2


def _as_one(run: list[Code]) -> Node:
    return Alternatives([Labelled([], [each]) for each in run]) if len(run) > 1 else run[0]
