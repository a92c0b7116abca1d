"""Turns the tree of a page, whatever its format, into entries."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import Any

from indexer.data.values import as_list
from indexer.document.limits import MAX_PIECES, TooManyError
from indexer.document.nodes import walk
from indexer.document.outline import Section, divide
from indexer.document.pieces import LONGEST_PIECE, one_line
from indexer.document.rendering import Renderer, node_pieces
from indexer.document.tree import Anchor, Heading, Node
from indexer.readers.error_pages import error_sections, table_errors
from indexer.readers.route_sections import section_route
from indexer.sites.links import with_anchor
from indexer.sites.source_file import SourceFile
from search.index.model import REFERENCE, Entry, Form, Piece, Role
from search.index.urls import HASH_ROUTE
from search.text.languages import language_code

_EXTERNAL = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)
_LONGEST_TITLE = 300
_MOST_KEYWORDS = 50
_MOST_NAMES = 200


@dataclass
class Page:
    url: str
    nodes: Sequence[Node]
    _: KW_ONLY
    title: str = ""
    description: str = ""
    language: str = ""
    keywords: Sequence[str] = ()
    # Under lower-case keys. It gives what the fields above leave empty.
    front: Mapping[str, Any] = field(default_factory=dict)
    # Whether the site's generator makes ids from the headings.
    generates_ids: bool = False
    # Whether it is made from code, whose headings and tables list no errors or routes of an API.
    is_code: bool = False


def setting(front: Mapping[str, Any], *keys: str) -> str:
    return next((str(value) for value in map(front.get, keys) if isinstance(value, str | int | float)), "")


def page_entries(file: SourceFile, page: Page) -> list[Entry]:
    """Sections without text give entries too: they keep a page's outline and anchors."""
    sections = divide(page.nodes)
    if page.generates_ids:
        _name_as_generated(file, page.nodes, sections)
    top = _top_section(sections)
    page_title = _title(file, page, sections, top)[:_LONGEST_TITLE]
    language = page.language or language_code(setting(page.front, "lang", "language", "locale"))
    coded = (
        [(each, None) for each in sections] if page.is_code else error_sections(file, sections, page_title)
    )
    entries: list[Entry] = []
    trail: list[Section] = []
    piece_count = 0
    for section, code in coded:
        trail = [each for each in trail if _encloses(each, section)]
        own_anchor = _own_anchor(section, trail, top)
        entry = _titled(section, trail, with_anchor(page.url, own_anchor), page_title, language)
        trail.append(section)
        listed = []
        if not (code or page.is_code):
            entry.route = _route(entry, section, page.front if section is top else None)
            listed = table_errors(file, section, entry)
        _fill(file, entry, section, own_anchor)
        if (piece_count := piece_count + len(entry.pieces)) > MAX_PIECES:
            raise TooManyError("sentences, items and rows", MAX_PIECES)
        if code:
            entries.append(code.applied_to(entry))
        elif _holds_anything(entry):
            entries.append(entry)
        entries += listed
    _describe(page, entries)
    return entries


def _titled(section: Section, trail: list[Section], url: str, page_title: str, language: str) -> Entry:
    headings = [each.title[:_LONGEST_TITLE] for each in trail]
    return Entry(
        "resource",
        section.title[:_LONGEST_TITLE] or page_title,
        url,
        page_title=page_title,
        language=language,
        heading_level=section.level,
        headings=[each for each in headings if each not in ("", page_title)],
    )


def _route(entry: Entry, section: Section, front: Mapping[str, Any] | None) -> str:
    return "" if section.api_object else section_route(entry.name, section.nodes, front)


def _holds_anything(entry: Entry) -> bool:
    return bool(entry.heading_level or entry.pieces or entry.anchors or entry.route)


def _own_anchor(section: Section, trail: list[Section], top: Section) -> str:
    """An object with no anchor of its own is reached through its section."""
    holders = [section, *reversed(trail)] if section.api_object else [section]
    return next((each.anchors[0] for each in holders if each.anchors and each is not top), "")


def _encloses(outer: Section, inner: Section) -> bool:
    return outer.level < inner.level and (inner.api_object is not None or outer.api_object is None)


def _name_as_generated(file: SourceFile, nodes: Sequence[Node], sections: list[Section]) -> None:
    """A heading that opens no section still takes an id, and so counts when ids are numbered."""
    headings = [node for node in walk(nodes) if isinstance(node, Heading)]
    ids = dict(zip(map(id, headings), file.site.anchors.ids(headings), strict=True))
    has_labels = len(headings) > sum(id(section.heading) in ids for section in sections)
    for section in sections:
        if (heading := section.heading) and not section.api_object:
            section.anchors += filter(None, [ids[id(heading)]])
            if (title := file.site.anchors.title(heading)) != heading.title:
                section.heading = replace(heading, title=title)
        if has_labels:
            section.nodes += [Anchor(name) for node in walk(section.nodes) if (name := ids.get(id(node)))]


def _fill(file: SourceFile, entry: Entry, section: Section, own_anchor: str) -> None:
    renderer = Renderer(partial(_internal_target, file))
    if api := section.api_object:
        entry.object_kind, entry.weight, entry.lineage = api.kind, api.weight, api.lineage
        entry.exact_names = [each for each in dict.fromkeys(api.exact_names) if each != api.name]
        names = (api.name, *api.other_names)[:_MOST_NAMES]
        entry.aliases = list(dict.fromkeys(name[:_LONGEST_TITLE] for name in names))
        lines = [line for each in api.signatures if (line := one_line(each))] or [entry.name]
        entry.pieces = [piece for line in lines for piece in _signature(line)]
    entry.pieces += renderer.render(section.nodes)
    entry.anchors = [each for each in dict.fromkeys(section.anchors + renderer.anchors) if each != own_anchor]
    entry.links = list(dict.fromkeys(renderer.loose_links))


def _signature(line: str) -> list[Piece]:
    rest = range(LONGEST_PIECE, len(line), LONGEST_PIECE)
    first = Piece(line[:LONGEST_PIECE], Form.LINE, Role.SUMMARY)
    return [first, *(Piece(line[at : at + LONGEST_PIECE], Form.CONTINUATION) for at in rest)]


def _describe(page: Page, entries: list[Entry]) -> None:
    """What is said of the whole page goes to its first text."""
    for place, entry in enumerate(entries):
        entry.place = place
    if first := next((entry for entry in entries if entry.pieces), None):
        first.context = one_line(page.description or setting(page.front, "description"))[:_LONGEST_TITLE]
        stated = [*page.keywords, *_listed(page.front.get("keywords")), *_listed(page.front.get("tags"))]
        keywords = dict.fromkeys(one_line(each)[:_LONGEST_TITLE] for each in stated)
        first.keywords = [each for each in keywords if each][:_MOST_KEYWORDS]


def _listed(value: object) -> list[str]:
    if isinstance(value, str):
        return value.split(",")
    # Docusaurus also takes a tag as `{label, permalink}`.
    values = [each.get("label") if isinstance(each, dict) else each for each in as_list(value)]
    return [str(each) for each in values if isinstance(each, str | int | float)]


def _internal_target(file: SourceFile, link: str) -> str:
    base_url = file.source.base_url
    is_routed = link.startswith(base_url + HASH_ROUTE)
    link = file.site.link_target(file, link.removeprefix(base_url) if is_routed else link)
    is_own = link.startswith(REFERENCE) or (base_url and link.startswith(base_url))
    return link if is_own or not _EXTERNAL.match(link) else ""


def _top_section(sections: list[Section]) -> Section:
    """The section that the page's own link opens on."""
    first = sections[min(1, len(sections) - 1)]
    is_title = first.level == 1 and not first.api_object and not node_pieces(sections[0].nodes)
    return first if is_title else sections[0]


def _title(file: SourceFile, page: Page, sections: list[Section], top: Section) -> str:
    first_h1 = (each.title for each in sections if each.level == 1 and not each.api_object)
    stated = one_line(page.title or setting(page.front, "title"))
    return stated or top.title or next(first_h1, "") or _title_from_name(file)


def _title_from_name(file: SourceFile) -> str:
    stem = file.relative.name.split(".")[0]
    name = file.relative.parent.name if stem.lower() in ("index", "_index", "readme") else ""
    return re.sub(r"[-_]+", " ", name or stem).strip().capitalize() or file.relative.name
