"""The ids of a page's headings. GitHub's rules are the base, and each generator states how it differs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from indexer.document.tree import Heading

# `{#id}`, also among other attributes or in a comment.
ID_IN_BRACES = r"\{(?:[^{}]*[ :])?#([^\s}]+)[^{}]*\}$"
ID_IN_BRACKETS = r"\[#([^\[\]]+)\]$"
# `{.wide}`, `{: width=3 }`
ATTRIBUTES = r"\s*\{:? *(?:[#.]|[\w-]+=)[^{}]*\}$"
_CODE_SPAN = re.compile(r"`([^`]+)`")
_EMOJI = re.compile(r"(?<![\w:]):[a-z0-9_+-]+:(?!\w)")


@dataclass(frozen=True)
class Anchors:
    # How an id is written after a heading, and all that may follow a heading without being its text.
    id_syntax: str = ""
    suffix_syntax: str = ""
    first_level_with_id: int = 1
    drops_emoji: bool = False
    # Generators name Markdown's headings, and pass an `<h2>` through as it is.
    names_tags: bool = False
    numbering: ClassVar[str] = "{}-{}"

    def ids(self, headings: Sequence[Heading]) -> list[str]:
        """The ids of one page's headings, in order. An empty id means that the heading has none."""
        named = iter(self.numbered([each for each in headings if self.is_named(each)]))
        return [next(named) if self.is_named(each) else "" for each in headings]

    def title(self, heading: Heading) -> str:
        return " ".join(self.words(heading, heading.title).split()) or heading.title

    def is_named(self, heading: Heading) -> bool:
        """One that is not uses no id up."""
        return self.names_tags or not heading.is_tag

    def numbered(self, headings: Sequence[Heading]) -> list[str]:
        stated = [self.stated_id(heading) for heading in headings]
        taken = self.reserved(stated)
        repeats: Counter[str] = Counter()
        ids = []
        for heading, given in zip(headings, stated, strict=True):
            chosen = base = given or self.generated_id(heading)
            while not given and chosen in taken:
                repeats[base] += 1
                chosen = self.numbering.format(base, repeats[base])
            if self.takes_its_id(heading, is_stated=bool(given)):
                taken.add(chosen)
            ids.append(chosen if heading.level >= self.first_level_with_id else "")
        return ids

    def stated_id(self, heading: Heading) -> str:
        match = self.id_syntax and re.search(self.id_syntax, heading.source)
        return match[1] if match else ""

    def generated_id(self, heading: Heading) -> str:
        return self.slug(self.words(heading, heading.rendered))

    def slug(self, text: str) -> str:
        return github_slug(text)

    def reserved(self, stated: Sequence[str]) -> set[str]:
        """The ids that not even the first heading can be given."""
        return set()

    def takes_its_id(self, heading: Heading, *, is_stated: bool) -> bool:
        """Whether a later heading that would get the same id is numbered."""
        return True

    def words(self, heading: Heading, text: str) -> str:
        """`text`, a rendering of the heading, without what the generator takes for markup."""
        if self.suffix_syntax and re.search(self.suffix_syntax, heading.source):
            text = re.sub(self.suffix_syntax, "", text)
        for emoji in _EMOJI.findall(_CODE_SPAN.sub("", heading.source)) if self.drops_emoji else ():
            text = text.replace(emoji, "", 1)
        return text


def github_slug(text: str) -> str:
    return letters(text.lower(), "_- ").replace(" ", "-")


def without_dashes(heading: Heading, text: str) -> str:
    """Outside code, a typographer makes `--` a dash, which an id then drops."""
    code = "".join(f"{re.escape(each)}|" for each in _CODE_SPAN.findall(heading.source) if "--" in each)
    return re.sub(f"{code}(-{{2,3}})", lambda match: "" if match[1] else match[0], text)


def letters(text: str, others: str) -> str:
    """Letters, marks, digits and `others`."""
    return "".join(each for each in text if each in others or unicodedata.category(each)[0] in "LMN")


def to_ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
