"""Directives that show code, and those that bring in another file."""

import ast
import re
import textwrap
from dataclasses import replace
from pathlib import Path

from indexer.document.nodes import inline_text
from indexer.document.tree import Code, Heading, Node
from indexer.markup.markdown.document import parse_markdown
from indexer.markup.sphinx.directive import Directive
from indexer.markup.sphinx.scope import Scope

# Directives whose content is code, with its language.
LANGUAGES = {
    **dict.fromkeys(("doctest", "ipython"), "pycon"),
    **dict.fromkeys(("testcode", "plot", "jupyter-execute", "exec_code"), "python"),
    **dict.fromkeys(("graphviz", "graph", "digraph"), "dot"),
    "testoutput": "text",
    "mermaid": "mermaid",
    "uml": "plantuml",
}


def code_block(directive: Directive) -> list[Node]:
    if re.search(r"(?:remove|hide)[-_](?:cell|input)", directive.options.get("tags", "")):
        return []
    language, _, rest = directive.argument.partition("\n")
    text = "\n\n".join(filter(None, [rest, directive.body]))
    return _code(directive, text, language.strip().partition(" ")[0] or directive.scope.highlight)


def in_known_language(directive: Directive) -> list[Node]:
    return [] if "hide" in directive.options else _code(directive, directive.body, LANGUAGES[directive.name])


def verbatim(directive: Directive) -> list[Node]:
    """Formulas and grammars may start on the directive's own line."""
    text = "\n\n".join(filter(None, [directive.argument, directive.body]))
    is_formula = directive.name == "math"
    return _code(directive, text, "latex") if is_formula else _code(directive, _grammar(text), "")


def parsed_literal(directive: Directive) -> list[Node]:
    lines = f"{directive.argument}\n{directive.body}".splitlines()
    shown = (
        line[: len(line) - len(line.lstrip())] + inline_text(directive.syntax.inline(line.lstrip()))
        for line in lines
    )
    return _code(directive, re.sub(r"\*\*?(\w[^*\n]*)\*\*?|`", r"\1", "\n".join(shown)), "")


def literal_include(directive: Directive) -> list[Node]:
    found = directive.scope.read(directive.argument, directive.line, is_quoted=True)
    if found is None:
        return []
    options = directive.options
    text = _selected(directive, found[1])
    if "dedent" in options:
        text = textwrap.dedent(text)
    text = "\n".join(filter(None, [options.get("prepend"), text, options.get("append")]))
    return _code(directive, text, options.get("language") or options.get("code") or found[0].suffix[1:])


def include(directive: Directive) -> list[Node]:
    scope = directive.scope
    if directive.argument.startswith("<"):
        scope.has_character_names = True
        return []
    if "literal" in directive.options or "code" in directive.options:
        return literal_include(directive)
    is_part = any(option.startswith(("start-", "end-")) for option in directive.options)
    found = scope.read(directive.argument, directive.line, is_quoted=is_part)
    if found is None:
        return []
    path, text = found
    text = _selected(directive, text)
    # A page may include a marked part of itself.
    if text == found[1].rstrip("\n") and path.resolve() in map(Path.resolve, scope.chain):
        scope.warn(f"{directive.argument} includes itself; left out.", directive.line)
        return []
    scope.chain.append(path)
    is_markdown = directive.name == "mdinclude" or re.search("myst|mark", directive.options.get("parser", ""))
    nodes = _markdown(text, scope) if is_markdown else directive.syntax.blocks(text, 1)
    scope.chain.pop()
    return nodes


def _markdown(text: str, scope: Scope) -> list[Node]:
    return [
        replace(node, anchor=scope.new_id(node.title)) if isinstance(node, Heading) else node
        for node in parse_markdown(text)
    ]


def _code(directive: Directive, text: str, language: str) -> list[Node]:
    title = inline_text(directive.syntax.inline(directive.options.get("caption", "")))
    return [sample(text, language, title)] if text.strip() else []


def sample(text: str, language: str, title: str = "") -> Code:
    if text.lstrip().startswith(">>>"):
        # Sphinx hides what is there only for doctest.
        text = re.sub(r"(?m)(?<! ) *+# *doctest:.*$|^ *<BLANKLINE>$", "", text)
        language = language or "pycon"
    return Code(text.strip("\n"), "" if language in ("none", "default") else language, title)


def _grammar(text: str) -> str:
    rules = re.sub(r"`~?(?:[\w-]*:)?(\w+)`", r"\1", re.sub(r"\A[\w-]+\n", "", text))
    return re.sub(r"(?m)^( *)(\w*):", lambda rule: f"{rule[2]} ::=" if rule[2] else "   ", rules)


def _selected(directive: Directive, text: str) -> str:
    """The part of a file that the options ask for. Nothing, with a warning, if it is not there."""
    options = directive.options
    by_line = directive.name == "literalinclude"
    if "pyobject" in options:
        text = _python_object(text, options["pyobject"])
    if "start-line" in options or "end-line" in options:
        first_line, end_line = _number(options.get("start-line")), _number(options.get("end-line"))
        text = "\n".join(text.split("\n")[first_line:end_line])
    for option in ("start-after", "start-at", "end-before", "end-at"):
        if mark := options.get(option):
            # The end is looked for after the line that `start-at` kept.
            skipped = text.find("\n") + 1 if option == "end-before" and "start-at" in options else 0
            start = text.find(mark, skipped)
            if start < 0:
                text = ""
                break
            end = start + len(mark)
            if by_line:
                start, end = text.rfind("\n", 0, start) + 1, text.find("\n", end) + 1 or len(text)
            cut = end if option in ("start-after", "end-at") else start
            text = text[cut:] if option.startswith("start") else text[:cut]
    if "lines" in options:
        lines = text.split("\n")
        spans = [each.partition("-") for each in options["lines"].split(",")]
        parts = []
        for first, dash, last in spans:
            parts.append("\n".join(lines[(_number(first) or 1) - 1 : _number(last if dash else first)]))
            directive.scope.expand(len(parts[-1]))
        text = "\n".join(parts)
    if options and not text.strip():
        directive.scope.warn(f"{directive.argument} has no such part; left out.", directive.line)
    return text.rstrip("\n")


def _number(written: str | None) -> int | None:
    return int(written) if written and re.fullmatch(r" *-?[0-9]{1,9} *", written) else None


def _python_object(text: str, name: str) -> str:
    try:
        node: ast.AST = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    for part in name.split("."):
        found = [each for each in ast.iter_child_nodes(node) if getattr(each, "name", "") == part]
        if not found or not isinstance(node := found[-1], ast.stmt):
            return ""
    assert isinstance(node, ast.stmt)
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    return "\n".join(text.split("\n")[first - 1 : node.end_lineno])
