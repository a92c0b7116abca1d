"""Fills in a Jekyll page's Liquid from its front matter, the config, `_data` and `_includes`.

Liquid can call no code and open no file. Jekyll's own tags are rewritten as standard ones first.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from liquid import Environment, Mode, RenderContext, Token
from liquid.exceptions import LiquidError, ResourceLimitError
from liquid.filter import with_context

from indexer.data.loading import load_data
from indexer.data.values import as_list, as_map, as_text
from indexer.document.limits import LimitError
from indexer.markup.markdown.components import is_known_name
from indexer.markup.markdown.includes import MAX_INCLUDE_DEPTH, MAX_INCLUDED_CHARACTERS, MAX_INCLUDES
from indexer.sites.site import FrontMatter
from indexer.sites.source_file import SourceFile

_MOST_LOOPS = 100_000
_TAG = re.compile(
    r"\{%-?\s*(raw|comment)\s*-?%\}.*?(?:\{%-?\s*end\1\s*-?%\}|\Z)"
    r"|(?P<base>\{\{\s*site\.baseurl\s*\}\}/?)?"
    r"\{%(?P<before>-?)\s*(?P<name>[\w-]+)(?P<rest>(?:(?!%\}).){0,20000}?)(?P<after>-?)%\}",
    re.DOTALL,
)
_STANDARD = re.compile(
    r"(?:end)?(?:if|unless|case|for|capture|tablerow)|else|elsif|when|assign|break|continue|cycle|echo|liquid"
    r"|(?:in|de)crement"
)
# The tags of plugins that write no words of the page.
_WORDLESS = ("seo", "feed_meta", "avatar", "toc", "gist", "asset", "youtube", "twitter", "octicon")
_PARAMETER = re.compile(r"""([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([\w.\[\]-]+))""")
# A tag that makes a link or a badge takes its words first. A path or a file's name is none.
_LABEL = re.compile(r"""(["'])(?![^\s"']*(?:/|\.\w{2,4}\1))([^{}]+?)\1""")
_END_OF_LINE = re.compile(r"[ \t]*(?:\n|\Z)")
_INCLUDED_NAME = re.compile(r"\s*((?:\{\{.*?\}\}|\S)+)(.*)", re.DOTALL)


def rendered(text: str, file: SourceFile, front: FrontMatter) -> str:
    return _Renderer(file, front).filled(text, {})


class _Renderer(Environment):
    loop_iteration_limit = _MOST_LOOPS
    output_stream_limit = local_namespace_limit = MAX_INCLUDED_CHARACTERS

    def __init__(self, file: SourceFile, front: FrontMatter) -> None:
        config = file.site.variables
        self._file, self._source = file, file.neighbour(file.site.mounts[0].folder)
        data = _DataFolder(file, self._source / (as_text(config.get("data_dir")) or "_data"))
        values = {"site": {**config, "data": data}, "page": front, "jekyll": {"environment": "production"}}
        super().__init__(tolerance=Mode.WARN, strict_filters=False, globals=values)
        # Each include's name and parameters, as they are written. The rewritten tag holds its number.
        self._includes: list[tuple[str, str]] = []
        self._depth = self._count = 0
        self.filters |= _jekyll_filters(config)
        self.filters["included"] = with_context(lambda number, *, context: self._included(number, context))

    def filled(self, text: str, values: Mapping[str, Any]) -> str:
        try:
            return self.from_string(_TAG.sub(self._standard_tag, text)).render(values)
        except LiquidError as error:
            self.error(error)
            return text

    def error(self, exc: Any, msg: str | None = None, token: Any = None) -> None:
        """The library calls this with each error, and goes on unless it raises."""
        if isinstance(exc, ResourceLimitError):
            raise LimitError(f"its Liquid passes a limit: {exc.message}", "Simplify it.") from exc
        # Jekyll too prints nothing for a `{{ … }}` that it cannot read.
        if not _is_in_output(getattr(exc, "token", None) or token):
            self._file.warn(f"some Liquid cannot be read, and is left out: {getattr(exc, 'message', msg)}.")

    def _standard_tag(self, match: re.Match[str]) -> str:
        name, rest = match["name"], (match["rest"] or "").strip()
        if not name or _STANDARD.fullmatch(name):
            return match[0]
        if name in ("link", "post_url"):
            source = self._file.site.mounts[0].folder
            return self._file.link_to(source / (rest.lstrip("/") if name == "link" else f"_posts/{rest}.md"))
        if name in ("include", "include_cached", "include_relative"):
            self._includes.append((name, rest))
            output = f"{match['before']} {len(self._includes) - 1} | included {match['after']}"
            return (match["base"] or "") + "{{" + output + "}}"
        if name in ("highlight", "endhighlight"):
            if self._file.path.suffix in (".html", ".htm"):
                return "<pre>" if name == "highlight" else "</pre>"
            return _fence(match, "".join(rest.split()[:1]))
        opener = name.removeprefix("end")
        if is_known_name(opener):
            return f"{{% raw %}}{{% {name} {rest} %}}{{% endraw %}}"
        if opener != name or name in _WORDLESS:
            return ""
        self._file.warn(f"the tag {name} is a plugin's, and is not run; what it writes is left out.")
        label = _LABEL.match(rest)
        return label[2] if label else ""

    def _included(self, number: int, context: RenderContext) -> str:
        tag, written = self._includes[number]
        parts = _INCLUDED_NAME.match(written)
        if parts is None:
            return ""
        scope = _variables(context)
        name = self.filled(parts[1], scope).strip("\"'")
        parameters = {
            key: self._value(variable, scope)
            if variable
            else re.sub(r"""\\(["'])""", r"\1", double or single)
            for key, double, single, variable in _PARAMETER.findall(parts[2])
        }
        folder = self._file.path.parent if tag == "include_relative" else self._file.include_roots[0]
        if not self._file.has_neighbour(path := folder / name.lstrip("/")):
            return self._stand_in(name, parameters)
        self._depth, self._count = self._depth + 1, self._count + 1
        if self._depth > MAX_INCLUDE_DEPTH or self._count > MAX_INCLUDES:
            limit = f"{MAX_INCLUDE_DEPTH} levels or {MAX_INCLUDES:,} files"
            raise LimitError(f"includes pass the limit of {limit}", "Include less in one page.")
        text = self.filled(self._file.include(path, is_quoted=True), {**scope, "include": parameters})
        self._depth -= 1
        return text

    def _value(self, variable: str, scope: dict[str, Any]) -> Any:
        found: list[Any] = []
        self.filters["kept"] = found.append
        self.from_string(f"{{{{ {variable} | kept }}}}").render(scope)
        return found[0] if found else None

    def _stand_in(self, name: str, parameters: dict[str, Any]) -> str:
        """A theme's templates are in its gem. The words that the page hands to one are still the page's."""
        if not name.endswith((".html", ".svg", ".liquid")) and "." in name:
            self._file.warn(f"the included file {name} is not inside the source; left out.")
        return " ".join(each for each in parameters.values() if isinstance(each, str) and " " in each)


def _variables(context: RenderContext) -> dict[str, Any]:
    """An include sees what the page has assigned, and the variables of the loops around it."""
    return {name: context.scope[name] for name in context.scope if name not in ("now", "today")}


def _is_in_output(token: Token | None) -> bool:
    if token is None:
        return False
    end = token.start_index + 2
    return token.source.rfind("{{", 0, end) > token.source.rfind("{%", 0, end)


def _fence(tag: re.Match[str], language: str) -> str:
    """On a line of its own, and longer than any that the sample is likely to hold."""
    before = tag.string[tag.string.rfind("\n", 0, tag.start()) + 1 : tag.start()]
    starts_line = not before.strip(" \t>")
    ends_line = _END_OF_LINE.match(tag.string, tag.end())
    return ("" if starts_line else "\n") + "~" * 7 + language + ("" if ends_line else "\n")


def _jekyll_filters(config: Mapping[str, Any]) -> dict[str, Callable[..., Any]]:
    """Those that change words or links. Any other that Liquid lacks leaves its input as it is."""
    base = as_text(config.get("baseurl")).rstrip("/")
    origin = as_text(config.get("url")).rstrip("/")
    return {
        "relative_url": lambda path: _below(base, path),
        "absolute_url": lambda path: _below(origin + base, path),
        "slugify": lambda text, *_: "-".join(re.findall(r"[^\W_]+", str(text).lower())),
        "group_by": _grouped,
    }


def _grouped(items: Any, key: str) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for each in as_list(items):
        groups[as_text(as_map(each).get(key))].append(each)
    return [{"name": name, "items": members, "size": len(members)} for name, members in groups.items()]


def _below(base: str, path: object) -> str:
    return str(path) if "://" in str(path) else f"{base}/{str(path).lstrip('/')}"


class _DataFolder(Mapping[str, Any]):
    """`site.data`. A file is read when a page asks for it, so that only such pages depend on it."""

    def __init__(self, file: SourceFile, folder: Path) -> None:
        self._file, self._folder = file, folder
        self._read = cache(self._load)

    def __getitem__(self, name: str) -> Any:
        return self._read(str(name))

    def __iter__(self) -> Iterator[str]:
        return iter(sorted({each.stem for each in self._folder.glob("*")}))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def _load(self, name: str) -> Any:
        for suffix in (".yml", ".yaml", ".json", ".csv"):
            if self._file.has_neighbour(path := self._folder / f"{name}{suffix}"):
                text = self._file.include(path, is_quoted=True)
                return list(csv.DictReader(io.StringIO(text))) if suffix == ".csv" else load_data(text, path)
        if self._file.is_inside(self._folder / name) and (self._folder / name).is_dir():
            return _DataFolder(self._file, self._folder / name)
        raise KeyError(name)
