"""`llms-full.txt`: a whole site in one file, split back into its pages."""

import re
from collections.abc import Iterator

from indexer.markup.flatten import flatten
from indexer.markup.sections import split_sections
from indexer.readers.markdown import section_ids
from indexer.readers.page import Page, page_entries
from indexer.sites.links import page_link, web_address
from indexer.source_file import SourceFile
from search.index.model import Entry

_PAGE_START = re.compile(
    r"^#{1,2} +(.+)\n\s*(?:\*\*)?(?:Source|URL)(?:\*\*)?:(?:\*\*)? *<?(https?://[^\s>]+)>? *$", re.M
)
_DOC_START = re.compile(r"<doc\s([^<>]*)>")
_DOC_WRAPPERS = re.compile(r"</?(?:doc|docs|project|optional|examples)(?:\s[^<>]*)?>")


def read_llms_full(file: SourceFile) -> list[Entry]:
    entries = []
    for title, url, markdown in _pages(file.text):
        sections = split_sections(flatten(markdown))
        # A page with no address of its own is only in this text file, which has no anchors.
        ids = section_ids(sections, file.site.anchor_style) if url else [""] * len(sections)
        for entry in page_entries(file, Page(url.partition("#")[0] or page_link(file), sections, ids, title)):
            entry.translation_key = url
            entries.append(entry)
    return entries


def _pages(text: str) -> Iterator[tuple[str, str, str]]:
    """Each page's title, URL and Markdown, after whatever precedes the first one."""
    if _PAGE_START.search(text) or not _DOC_START.search(text):
        preamble, *rest = _PAGE_START.split(text)
        yield "", "", preamble
        for title, url, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            yield (
                "",
                web_address(url),
                body if body.lstrip().startswith(f"# {title}\n") else f"# {title}\n{body}",
            )
        return
    preamble, *rest = _DOC_START.split(text)
    yield "", "", _DOC_WRAPPERS.sub("\n", preamble)
    for attributes, body in zip(rest[::2], rest[1::2], strict=True):
        stated = dict(re.findall(r'(\w+)="([^"]*)"', attributes))
        url = web_address(stated.get("url") or stated.get("src"))
        yield stated.get("title", ""), url, _DOC_WRAPPERS.sub("\n", body)
