"""The nodes that a wrapper makes of what it holds."""

from dataclasses import dataclass
from itertools import groupby

from indexer.document.nodes import inline_text
from indexer.document.pieces import one_line
from indexer.document.tree import (
    Admonition,
    Alternatives,
    Anchor,
    Code,
    Heading,
    ItemList,
    Labelled,
    Node,
    Paragraph,
)
from indexer.markup.markdown import components
from indexer.markup.markdown.components import Kind
from indexer.markup.markdown.inline import read_inline
from indexer.markup.markdown.phrases import linked
from indexer.markup.markdown.state import Context
from indexer.markup.markdown.tags import Tag


@dataclass(slots=True)
class _Tab(Labelled):
    """Until `with_tabs_grouped` has seen its neighbours."""

    starts_group: bool = False


class _Summary(Paragraph):
    """The label of the `<details>` around it."""


def wrapped(tag: Tag, children: list[Node], context: Context) -> list[Node]:
    kind = components.kind_of(tag)
    if kind is Kind.WORDLESS:
        return []
    label = read_inline(components.label_of(tag), context)
    stated = filter(None, [components.description_of(tag), *components.wording_of(tag)])
    children = [*(Paragraph(read_inline(each, context)) for each in stated), *children]
    anchors: list[Node] = [Anchor(name)] if (name := components.anchor_of(tag)) else []
    children = with_tabs_grouped(children)
    match kind:
        case Kind.CALLOUT:
            return [*anchors, Admonition(components.callout_kind(tag), inline_text(label), children)]
        case Kind.TAB:
            return [_Tab(label, [*anchors, *children], tag.get("new") == "true")]
        case Kind.CODE_GROUP:
            children = with_tabs_grouped([_sample_as_tab(each) for each in children])
        case Kind.STEPS:
            children = _as_steps(children)
        case Kind.LIST:
            start = tag.get("start")
            first = int(start) if start.isdecimal() and len(start) < 10 else 1
            children = joined_items(children, first if tag.name == "ol" else None)
        case Kind.ITEM:
            children = [ItemList([children])]
        case Kind.HEADING:
            return _heading(tag, children, anchors)
        case Kind.SUMMARY if children and isinstance(children[0], Paragraph):
            children[0] = _Summary(children[0].content)
        case Kind.DETAILS if children and isinstance(summary := children[0], _Summary):
            label, children = summary.content, children[1:]
    if tag.is_empty and (code := tag.get("code")) and "code" in tag.name.lower():
        return [*anchors, Code(code, tag.get("lang", "language"), inline_text(label))]
    target = components.target_of(tag)
    if label:
        label = linked(label, target)
        return [*anchors, Labelled(label, children) if children else Paragraph(label)]
    if children and isinstance(opening := children[0], Paragraph):
        method = components.method_of(tag)
        opening.content = linked([f"{method} ", *opening.content] if method else opening.content, target)
    return [*anchors, *children]


def with_tabs_grouped(nodes: list[Node]) -> list[Node]:
    """Tabs that follow each other are one group, until a label comes again."""
    if _Tab not in map(type, nodes):
        return nodes
    grouped: list[Node] = []
    choices: list[Labelled] = []
    labels: set[str] = set()
    for node in nodes:
        if not isinstance(node, _Tab):
            grouped.append(node)
            choices = []
            continue
        label = inline_text(node.label)
        if not choices or node.starts_group or (label and label in labels):
            choices, labels = [], set()
            grouped.append(Alternatives(choices))
        choices.append(Labelled(node.label, node.children))
        labels.add(label)
    return grouped


def joined_items(nodes: list[Node], start: int | None) -> list[Node]:
    """Each item comes as a list of its own."""
    items: list[list[Node]] = []
    for node in nodes:
        items += node.items if isinstance(node, ItemList) else [[node]]
    return [ItemList(items, start)] if items else []


def _sample_as_tab(node: Node) -> Node:
    if not isinstance(node, Code):
        return node
    return _Tab([node.title] if node.title else [], [Code(node.text, node.language)])


def _as_steps(nodes: list[Node]) -> list[Node]:
    steps: list[Node] = []
    for are_steps, run in groupby(nodes, lambda node: isinstance(node, Labelled)):
        members = list(run)
        steps += [ItemList([[step] for step in members], 1)] if are_steps else members
    return steps


def _heading(tag: Tag, children: list[Node], anchors: list[Node]) -> list[Node]:
    if not children or not isinstance(first := children[0], Paragraph):
        return [*anchors, *children]
    title = one_line(inline_text(first.content).replace("`", ""))
    inner = [part for part in first.content if isinstance(part, Anchor)]
    heading = Heading(components.heading_level(tag), title, title, title, is_tag=True)
    return [*inner, *anchors, heading, *children[1:]]
