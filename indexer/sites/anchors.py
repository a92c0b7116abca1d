"""The id that each generator gives a heading."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from indexer.markup.headings import Heading


def _letters(text: str, others: str) -> str:
    """Letters, marks, digits and `others`, in lower case."""
    return "".join(each for each in text.lower() if each in others or unicodedata.category(each)[0] in "LMN")


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def _github(text: str) -> str:
    return _letters(text, "_- ").replace(" ", "-")


def _python_markdown(text: str) -> str:
    return re.sub(r"[-\s]+", "-", _letters(_ascii(text), "_- ").strip())


def _vitepress(text: str) -> str:
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    slug = re.sub(r"[\s!-/:-@\[-`{-~“”‘’]+", "-", text).strip("-").lower()
    return f"_{slug}" if re.match("[0-9]", slug) else slug


def _mintlify(text: str) -> str:
    text = text.strip().lower().replace("'", "’").replace("--", "—")
    text = re.sub(r'"([^"]*)"', r"“\1”", text)
    kept = "".join(
        each for each in text if each not in '?!,:;()[]{}*"' and unicodedata.category(each) != "So"
    )
    return re.sub(r"[-.\s]+", "-", kept) or quote(text)


def _hugo(text: str, alphabet: Callable[[str], str] = str) -> str:
    # Hugo's typographer turns `--` into a dash, which the id then drops.
    return alphabet(_github(re.sub("-{2,3}", "", text.strip()))) or "heading"


def _blackfriday(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower())) or "heading"


_STRICT_ID = r"\{ *#([^\s}]+)[^{}]*\}$"
_LOOSE_ID = r"\{(?:[^{}]* )?#([^\s}]+)[^{}]*\}$"


@dataclass(frozen=True)
class _Style:
    slug: Callable[[str], str]
    stated_id: str = ""  # the pattern of an id written after the heading
    stated_ids_are_taken: bool = True
    numbering: str = "{}-{}"


_STYLES = {
    "github": _Style(_github),
    "docusaurus": _Style(_github, _LOOSE_ID, stated_ids_are_taken=False),
    "vitepress": _Style(_vitepress, _LOOSE_ID),
    "mintlify": _Style(_mintlify, _STRICT_ID),
    "python-markdown": _Style(_python_markdown, _LOOSE_ID, numbering="{}_{}"),
    "pymdownx-lower": _Style(lambda text: _github(text.strip()), _LOOSE_ID, numbering="{}_{}"),
    "hugo-github": _Style(_hugo, _STRICT_ID),
    "hugo-github-ascii": _Style(lambda text: _hugo(text, _ascii), _STRICT_ID),
    "hugo-blackfriday": _Style(_blackfriday, _STRICT_ID),
}


def heading_ids(headings: Sequence[Heading], style_name: str) -> list[str]:
    """The ids of one page's headings, in order. An empty id means that the heading has none."""
    style = _STYLES.get(style_name, _STYLES["github"])
    stated = [style.stated_id and re.search(style.stated_id, heading.source) for heading in headings]
    if style_name == "mintlify":
        return _mintlify_ids(headings, [match[1] if match else "" for match in stated])
    # Python-Markdown reserves stated ids first, and never leaves an id empty.
    taken = {"", *(match[1] for match in stated if match)} if style.numbering == "{}_{}" else set()
    repeats: Counter[str] = Counter()
    ids = []
    for heading, match in zip(headings, stated, strict=True):
        if match:
            chosen = match[1]
        elif style_name == "vitepress" and heading.source.endswith("{id}"):
            chosen = ""  # read as an attribute with no value
        else:
            chosen = base = style.slug(heading.rendered)
            while chosen in taken:
                repeats[base] += 1
                chosen = style.numbering.format(base, repeats[base])
        if not match or style.stated_ids_are_taken:
            taken.add(chosen)
        ids.append("" if style_name == "docusaurus" and heading.level == 1 else chosen)
    return ids


def _mintlify_ids(headings: Sequence[Heading], stated: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    ids = []
    for heading, given in zip(headings, stated, strict=True):
        # Braces outside code are an expression, and leave no text.
        is_expression = heading.source.endswith("}")
        slug = given or _mintlify(
            re.sub(r"\{[^{}]*\}$", "", heading.rendered) if is_expression else heading.rendered
        )
        seen[slug] += 1
        ids.append(slug if seen[slug] == 1 else f"{slug}-{seen[slug]}")
    return ids
