"""`llms-full.txt`: a whole site in one file, split back into its pages."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import urljoin

from indexer.document.limits import TooManyError
from indexer.markup.markdown.tags import attributes
from indexer.markup.page import parse_page
from indexer.readers.page import Page, page_entries
from indexer.sites.links import page_link, web_address
from indexer.sites.source_file import SourceFile
from indexer.sources.front_matter import split_front_matter
from search.index.model import Entry

MAX_PAGES = 50_000
_URL = r"(?P<url>(?:https?:/)?/[^\s<>()]*+)"
_SOURCE = rf"(?:<!-- *|> *)?\**(?i:(?:source|page|canonical)(?: url)?|url)\**:\** *<?{_URL}>?(?: *-->)? *$"
_FIELDS = r"(?:\n[A-Za-z][\w -]{0,30}: .*+){0,10}"
_PATH = r"(?:(?i:file|source|path|page): *)?(?P<path>[\w./@-]{1,300}\.(?:mdx?|markdown|rst|txt|html?))"
_RULE = r"(?:={3,}+|-{3,}+)"


def _patterns(*sources: str) -> list[re.Pattern[str]]:
    return [re.compile(source, re.MULTILINE) for source in sources]


_SEPARATORS = _patterns(
    rf"^#{{1,2}} ++(?P<heading>.++)\n\s*+{_SOURCE}",
    rf"^(?P<fields>(?:(?i:title): .++\n)?{_SOURCE}{_FIELDS})(?=\n\s*+(?:{_RULE}\s++)?# )",
    r"<(?:doc|document|page)\s(?P<attributes>(?=[^<>]*\b(?:title|url|src|path)=)[^<>]*+)>",
)
# A sample may well show these, so they count only outside code.
_SEPARATORS_IN_PROSE = _patterns(
    rf"^(?:{_RULE}|<!--|(?:{_RULE}\n|#{{1,2}} )?(?=(?i:file): )) *{_PATH} *"
    rf"(?:{_RULE}|-->)? *$(?:\n{_RULE}$)?",
    r"^(?=---\n(?:[\w-]++:.*+\n|[ -] .*+\n){0,40}?(?:title|url|source|source_url):.*+\n(?:.++\n){0,40}?---$)",
    rf"^# ++\[?(?P<heading>[^\[\]\n]{{1,300}}?)(?:\]| )\({_URL}\) *$",
)
_FENCE = re.compile(r"^[ \t]*+(`{3,}+|~{3,}+)(.*)", re.MULTILINE)
# The tags around a page, and around the groups of pages.
_WRAPPERS = re.compile(
    r"\A\s*+<project\s[^<>]*+>|(?:</(?:doc|document|page)>|<(?:docs|page)>)(?:\s*+</?[\w -]++>){0,8}+\s*+\Z"
)
_ADDRESS_KEYS = ("url", "source_url", "source", "canonical", "canonical_url", "permalink", "src")
_FRONT_ADDRESS = re.compile(
    rf"""\s*+---\n(?:(?!---).*+\n){{0,40}}?(?:{"|".join(_ADDRESS_KEYS)}):"""
    r""" *+(?:>-\s++)?["']?((?:https?:/)?/[^\s"']*+)"""
)


def read_llms_full(file: SourceFile) -> list[Entry]:
    entries = []
    for stated, markdown, line in _pages(file.text):
        front, body, first_line = split_front_matter(markdown, file, file.path)
        front |= stated
        body = _under(stated.get("heading"), body)
        url = _address(file, front)
        nodes = parse_page(body, file, front, line + first_line - 1)
        # A page with no address of its own is only in this text file, which has no anchors.
        page = Page(url.partition("#")[0] or page_link(file), nodes, front=front, generates_ids=bool(url))
        for entry in page_entries(file, page):
            entry.translation_key = url
            entries.append(entry)
    return entries


def addressed_parts(text: str) -> list[tuple[str, str]]:
    """The Markdown of each page that states its address, with that address as it is written."""
    parts = []
    for stated, markdown, _ in _pages(text):
        front = _FRONT_ADDRESS.match(markdown)
        if address := stated.get("url") or stated.get("src") or (front and front[1]):
            parts.append((address, _under(stated.get("heading") or stated.get("title"), markdown)))
    return parts


def outside_code(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    found = list(pattern.finditer(text))
    fences = _fence_bounds(text) if found else []
    return [match for match in found if bisect(fences, match.start()) % 2 == 0]


def _under(title: str | None, body: str) -> str:
    return f"# {title}\n{body}" if title and not body.lstrip().startswith(f"# {title}\n") else body


def _address(file: SourceFile, front: dict[str, object]) -> str:
    for key in _ADDRESS_KEYS:
        value = front.get(key)
        if key == "url" and isinstance(value, str) and "/blob/" not in value:
            # VitePress's plugin states the address of the page's Markdown twin.
            value = re.sub(r"(?:(?<=/)index)?\.md$", "", value)
        if isinstance(value, str) and re.match(r"/(?!/)", value):
            return web_address(urljoin(page_link(file), value))
        if url := web_address(value):
            return url
    path = front.get("path")
    return page_link(file, path.lstrip("./")) if isinstance(path, str) else ""


def _pages(text: str) -> Iterator[tuple[dict[str, str], str, int]]:
    """What the separator states, the Markdown and its first line. What precedes the first page is one too."""
    separators = _separators(text)
    if len(separators) > MAX_PAGES:
        raise TooManyError("pages", MAX_PAGES)
    line, counted = 1, 0
    for separator, following in pairwise([None, *separators, None]):
        start = separator.end() if separator else 0
        body = text[start : following.start() if following else None]
        line, counted = line + text.count("\n", counted, start), start
        stated = {key: value for key, value in separator.groupdict().items() if value} if separator else {}
        fields = re.findall(r"^(?i:(title|description)): (.*)", stated.get("fields", ""), re.MULTILINE)
        stated |= attributes(stated.get("attributes", "")) | {key.lower(): value for key, value in fields}
        yield stated, _WRAPPERS.sub("", body), line


def _separators(text: str) -> list[re.Match[str]]:
    """A file keeps to one form, so the commonest is it."""
    # A fence that one page leaves open must not hide the next page, so one match in prose vouches for all.
    found = [list(pattern.finditer(text)) for pattern in _SEPARATORS if outside_code(pattern, text)]
    found += [outside_code(pattern, text) for pattern in _SEPARATORS_IN_PROSE]
    return max(found, key=len)


def _fence_bounds(text: str) -> list[int]:
    bounds, marker = [], ""
    for match in _FENCE.finditer(text):
        if match[1].startswith(marker) and not (match[2].strip() if marker else "`" in match[2]):
            bounds.append(match.start())
            marker = "" if marker else match[1]
    return bounds
