"""Divides a tree at its headings and API objects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from indexer.document.limits import MAX_NODE_DEPTH, MAX_SECTIONS, TooDeepError, TooManyError
from indexer.document.nodes import inline_text
from indexer.document.tree import (
    Admonition,
    Alternatives,
    Anchor,
    ApiObject,
    Heading,
    ItemList,
    Labelled,
    Node,
    Paragraph,
)


@dataclass(slots=True)
class Section:
    """What one entry is made of. The first section of a page has no heading."""

    heading: Heading | None = None
    # The ids of its heading or object, the one to link to first.
    anchors: list[str] = field(default_factory=list)
    # A heading that is left among them is only a label.
    nodes: list[Node] = field(default_factory=list)
    api_object: ApiObject | None = None

    @property
    def level(self) -> int:
        return self.heading.level if self.heading else 0

    @property
    def title(self) -> str:
        return self.heading.title if self.heading else ""


def divide(nodes: Sequence[Node]) -> list[Section]:
    """In the page's order. The API objects of a section come after all of its own text."""
    sections = [current := Section()]
    for node in _lifted(nodes, 0, lifts_headings=True):
        if isinstance(node, Heading):
            anchors = [node.anchor, *_take_last_anchors(current.nodes)]
            sections.append(current := Section(node, [each for each in anchors if each]))
        elif isinstance(node, ApiObject):
            sections += _object_sections(node, current, 1)
        else:
            current.nodes.append(node)
        if len(sections) > MAX_SECTIONS:
            raise TooManyError("sections", MAX_SECTIONS)
    return sections


def _object_sections(node: ApiObject, outer: Section, depth: int) -> list[Section]:
    heading = Heading(outer.level + 1, node.name, node.name, node.name)
    anchors = [each for each in (node.anchor, *_take_last_anchors(outer.nodes)) if each]
    sections = [own := Section(heading, anchors, api_object=node)]
    for child in _lifted(node.children, depth, lifts_headings=False):
        if isinstance(child, ApiObject):
            sections += _object_sections(child, own, depth + 1)
        else:
            own.nodes.append(child)
    return sections


def _take_last_anchors(nodes: list[Node]) -> list[str]:
    """Removes the anchors that no text follows, and gives them, the last first."""
    names = []
    while nodes and isinstance(last := nodes[-1], Anchor | Paragraph):
        parts = [last] if isinstance(last, Anchor) else list(last.content)
        while parts and (
            isinstance(parts[-1], Anchor) or (isinstance(parts[-1], str) and not parts[-1].strip())
        ):
            if isinstance(part := parts.pop(), Anchor):
                names.append(part.name)
        if parts:
            nodes[-1] = Paragraph([*parts])
            break
        nodes.pop()
    return names


def _lifted(nodes: Sequence[Node], depth: int, *, lifts_headings: bool) -> list[Node]:
    """The same content, with each container cut around the headings and API objects inside it."""
    if depth > MAX_NODE_DEPTH:
        raise TooDeepError(MAX_NODE_DEPTH)
    found: list[Node] = []
    for node in nodes:
        if isinstance(node, Paragraph):
            found.append(node)
        elif isinstance(node, ItemList):
            found += _cut_list(node, depth, lifts_headings)
        elif isinstance(node, Labelled):
            found += _cut_labelled(node, depth, lifts_headings)
        elif isinstance(node, Alternatives):
            found += _cut_alternatives(node, depth, lifts_headings)
        elif isinstance(node, Admonition):
            inner = _lifted(node.children, depth + 1, lifts_headings=False)
            found.append(replace(node, children=[each for each in inner if not isinstance(each, ApiObject)]))
            found += [each for each in inner if isinstance(each, ApiObject)]
        else:
            found.append(node)
    return found


def _runs(nodes: list[Node], depth: int, lifts_headings: bool) -> Iterator[tuple[list[Node], list[Node]]]:
    """Each run of a container's text, and what ends it: a heading or an object, after its anchors."""
    run: list[Node] = []
    for node in _lifted(nodes, depth + 1, lifts_headings=lifts_headings):
        if isinstance(node, ApiObject) or (lifts_headings and isinstance(node, Heading)):
            anchors = map(Anchor, reversed(_take_last_anchors(run)))
            yield run, [*anchors, node]
            run = []
        else:
            run.append(node)
    yield run, []


def _cut_list(node: ItemList, depth: int, lifts_headings: bool) -> list[Node]:
    found: list[Node] = [part := ItemList([], node.start)]
    for done, item in enumerate(node.items, start=1):
        (first, boundary), *rest = _runs(item, depth, lifts_headings)
        part.items.append(first)
        if rest:
            part = ItemList([], None if node.start is None else node.start + done)
            found += [*boundary, *(each for run, end in rest for each in (*run, *end)), part]
    return [each for each in found if not isinstance(each, ItemList) or each.items]


def _cut_labelled(node: Labelled, depth: int, lifts_headings: bool) -> list[Node]:
    """The label goes with the first text, even where a heading comes before that."""
    runs = list(_runs(node.children, depth, lifts_headings))
    first_text = next((at for at, (run, _) in enumerate(runs) if run), 0)
    label = inline_text(node.label).strip()
    if any(isinstance(end[-1], Heading) and end[-1].title == label for _, end in runs[:first_text]):
        first_text = -1
    found: list[Node] = []
    for at, (run, end) in enumerate(runs):
        found += [Labelled(node.label, run), *end] if at == first_text else [*run, *end]
    return found


def _cut_alternatives(node: Alternatives, depth: int, lifts_headings: bool) -> list[Node]:
    """Each section of a tab keeps the tab's label, without which it would seem to be for everyone."""
    found: list[Node] = []
    for choice in node.choices:
        runs = list(_runs(choice.children, depth, lifts_headings))
        has_text = any(run for run, _ in runs)
        for at, (run, end) in enumerate(runs):
            if run or not (has_text or at):
                if not (found and isinstance(group := found[-1], Alternatives)):
                    found.append(group := Alternatives([]))
                group.choices.append(Labelled(choice.label, run))
            found += end
    return found
