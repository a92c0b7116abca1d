"""What a tree says, or implies, about the languages of its samples."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from indexer.document.nodes import inline_text, walk
from indexer.document.pieces import fence_language
from indexer.document.tree import Alternatives, Code, Labelled, Node, Paragraph
from search.text.code_languages import PROGRAMMING_LANGUAGES, code_language, language_of_label

_NAME = r"([\w.#+/]+)(?: \(?(?:SDK|example|sample)\)?)?"
_LABEL = re.compile(rf"\*\*{_NAME}:?\*\*:?|{_NAME}:", re.IGNORECASE)
_MOST_NODES_OF_A_CHOICE = 4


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
    if sum(isinstance(node, Code) for node in nodes) < 2:
        yield from nodes
        return
    run: list[Code] = []
    for node in _with_labelled_alternatives(nodes):
        if run and not (isinstance(node, Code) and _retells(node, run)):
            yield _as_one(run)
            run = []
        if isinstance(node, Code) and sample_language(node) in PROGRAMMING_LANGUAGES:
            run.append(node)
        else:
            yield node
    if run:
        yield _as_one(run)


def _with_labelled_alternatives(nodes: Sequence[Node]) -> Iterator[Node]:
    """Samples that each stand under a label such as **Python** are tabs in all but markup."""
    at = 0
    while at < len(nodes):
        choices: list[Labelled] = []
        end = at
        while choice := _labelled_sample(nodes, end, choices):
            choices.append(choice)
            end += 1 + len(choice.children)
        yield Alternatives(choices) if len(choices) > 1 else nodes[at]
        at = end if len(choices) > 1 else at + 1


def _labelled_sample(nodes: Sequence[Node], at: int, earlier: list[Labelled]) -> Labelled | None:
    """A label that names a further language, with the nodes up to the end of its code."""
    language = _language_label(nodes[at]) if at < len(nodes) else ""
    if not language or language in map(choice_language, earlier):
        return None
    label, body = nodes[at], list[Node]()
    for node in nodes[at + 1 : at + 1 + _MOST_NODES_OF_A_CHOICE]:
        is_after_code = body and isinstance(body[-1], Code)
        if _language_label(node) or (is_after_code and not isinstance(node, Code)):
            break
        body.append(node)
    has_code = body and isinstance(body[-1], Code)
    return Labelled(label.content, body) if has_code and isinstance(label, Paragraph) else None


def _language_label(node: Node) -> str:
    """`**Python server**` is none: the next sample may be its client."""
    label = _LABEL.fullmatch(inline_text(node.content).strip()) if isinstance(node, Paragraph) else None
    language = language_of_label(label[1] or label[2]) if label else ""
    return language if language in PROGRAMMING_LANGUAGES or language == "curl" else ""


def _retells(sample: Code, earlier: list[Code]) -> bool:
    language = sample_language(sample)
    is_new = language in PROGRAMMING_LANGUAGES and language not in map(sample_language, earlier)
    # `server.py` and `client.js` are both needed.
    files = {PurePosixPath(each.title).stem.lower() for each in (sample, earlier[-1]) if "." in each.title}
    return is_new and len(files) < 2


def _as_one(run: list[Code]) -> Node:
    return Alternatives([Labelled([], [each]) for each in run]) if len(run) > 1 else run[0]
