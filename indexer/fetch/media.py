"""What kind of file a download is, and the addresses in each kind."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from httpx2 import URL
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from indexer.fetch.scope import resolved

DATA = (".json", ".yaml")
_BY_MEDIA_TYPE = {"html": ".html", "markdown": ".md", "json": ".json", "yaml": ".yaml", "openapi": ".yaml"}
_BY_NAME = {".mdx": ".md", ".yml": ".yaml", ".htm": ".html", ".gz": ".xml"}
_STATED_ADDRESS = re.compile(
    r"""^\**(?:source|url)\**:\** *["'<]?https?://|<doc\s[^<>]*https?://""", re.I | re.M
)
_REFERENCE = re.compile(r"""\$ref["']?\s*:\s*["']?([^#"'\s,{}]+)""")


def suffix_of(content_type: str, path: str) -> str:
    """Static hosts call all but HTML plain text, or bytes; then the name decides."""
    media_type = content_type.partition(";")[0].strip().lower()
    for word, suffix in _BY_MEDIA_TYPE.items():
        if word in media_type:
            return suffix
    if media_type in ("text/xml", "application/xml"):
        return ".xml"
    named = PurePosixPath(path).suffix.lower()
    return _BY_NAME.get(named, named) or (".txt" if media_type == "text/plain" else "")


@dataclass
class HtmlFacts:
    base: URL
    # As written. Resolving them is slow, and a sitemap makes it needless.
    links: list[str]
    twin: URL | None
    redirect: URL | None
    is_indexable: bool
    generator: str


def html_facts(text: str, url: URL) -> HtmlFacts:
    document = LexborHTMLParser(text)

    def values(selector: str, name: str) -> list[str]:
        return [value for node in document.css(selector) if (value := node.attributes.get(name))]

    base = next(iter(_urls(values("base", "href"), url)), url)
    robots = " ".join(values("meta[name=robots i]", "content")).lower()
    links = dict.fromkeys(re.split("[#?]", each)[0] for each in values("a", "href"))
    refresh = [
        each.partition("=")[2].strip("'\" ") for each in values("meta[http-equiv=refresh i]", "content")
    ]
    return HtmlFacts(
        base,
        [] if "nofollow" in robots else list(filter(None, links)),
        next(iter(_urls(values('link[rel=alternate][type="text/markdown"]', "href"), base)), None),
        next(iter(_urls(list(filter(None, refresh)), base)), None),
        "noindex" not in robots,
        " ".join(values("meta[name=generator i]", "content")).lower(),
    )


def markdown_links(text: str, url: URL) -> list[URL]:
    inline = (child for token in MarkdownIt().parse(text) for child in token.children or ())
    return _urls([str(each.attrs["href"]) for each in inline if each.type == "link_open"], url)


def states_addresses(llms_full: str) -> bool:
    return _STATED_ADDRESS.search(llms_full) is not None


def references(spec: str, url: URL) -> list[URL]:
    return _urls(_REFERENCE.findall(spec), url)


def _urls(links: list[str], base: URL) -> list[URL]:
    return [url for link in links if (url := resolved(link, base))]
