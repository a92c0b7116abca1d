"""`docbudget.toml`: the sources of an index and how each is linked."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from indexer.code.languages import split_package
from indexer.data.values import as_text
from indexer.discovery.packages import code_folders
from indexer.sites.generators import GENERATORS
from indexer.sites.links import PLACEHOLDER
from indexer.sources.source import Source
from search.errors import InputError, did_you_mean
from search.files import load_table, read_toml
from search.text.languages import language_code
from search.text.tokens import DEFAULT_ENCODING

DEFAULT_CONFIGS = (Path("docbudget.toml"), Path("corpus/docbudget.toml"))
ERROR_FIELDS = ("code", "name", "status", "message", "cause", "next", "url")
_LONGEST_NAME = 60
_LONGEST_INSTRUCTIONS = 2000
_PLACEHOLDERS = [
    name + slug for name in ("name", "method", "path", "tag", "summary") for slug in ("", "_slug")
]


@dataclass(frozen=True)
class Answer:
    """An `[[answer]]`: questions that should find one entry."""

    url: str
    questions: list[str] | str
    pin: bool = False


@dataclass(frozen=True)
class Config:
    name: str = ""
    encoding: str = DEFAULT_ENCODING
    default_version: str | int | float = ""
    # Defaults for the sources that do not set their own.
    base_url: str = ""
    site: str = ""
    language: str = ""
    page_link: str = ""
    audience: tuple[str, ...] = ()
    environment: Path | None = None
    source: list[Any] = field(default_factory=list)
    synonyms: dict[str, list[str] | str] = field(default_factory=dict)
    answer: list[Any] = field(default_factory=list)
    instructions: str = ""
    # Read by `python -m search serve`.
    server: dict[str, Any] = field(default_factory=dict)


def load_config(
    path: Path | None, sources: list[Path], **flags: str | tuple[str, ...] | None
) -> tuple[Config, list[Source]]:
    """The config file's settings under the flags. Sources on the command line replace the file's."""
    if path is None and not sources:
        path = _default_config()
    config = _stated_config(path) if path else Config()
    given: dict[str, Any] = {name: value for name, value in flags.items() if value}
    if "environment" in given:
        given["environment"] = Path(given["environment"])
    config = replace(config, **given)
    if sources or path is None:
        return config, [_checked(Source(each), config, "Command line") for each in sources]
    if not config.source:
        raise InputError(f"{path}: lists no source.", 'Add a [[source]] table with path = "docs".')
    overrides = {name: value for name, value in given.items() if name != "encoding"}
    listed = []
    for number, table in enumerate(config.source, start=1):
        where = f"{path}, source {number}"
        source = replace(_listed_source(table, path.parent, where), **overrides)
        listed.append(_checked(_with_packages(source, config, path.parent), config, where))
    return config, listed


def _default_config() -> Path:
    for path in DEFAULT_CONFIGS:
        if path.is_file():
            return path
    raise InputError(
        "No source was given, and there is no docbudget.toml here or in corpus/.",
        "Name a file or a folder: docbudget build .",
    )


def _stated_config(path: Path) -> Config:
    config = load_table(Config, _with_names_listed(read_toml(path)), str(path))
    answers = [
        _answer(table, f"{path}, answer {number}") for number, table in enumerate(config.answer, start=1)
    ]
    if len(config.instructions) > _LONGEST_INSTRUCTIONS:
        raise InputError(
            f"{path}: instructions has {len(config.instructions):,} characters.",
            f"Keep to {_LONGEST_INSTRUCTIONS:,}: every agent that connects pays for them.",
        )
    return replace(
        config, answer=answers, environment=config.environment and path.parent / config.environment
    )


def _with_names_listed(table: Any) -> Any:
    """A setting that takes a list also takes one name."""
    keys = ("audience", "code") if isinstance(table, dict) else ()
    return (
        {**table, **{key: [table[key]] for key in keys if isinstance(table.get(key), str)}} if keys else table
    )


def _listed_source(table: Any, folder: Path, where: str) -> Source:
    """Its paths are written from the config's folder."""
    if isinstance(table, dict) and "package" in table:
        table = {"path": ".", **table}
    source = load_table(Source, _with_names_listed(table), where)
    return replace(
        source,
        path=folder / source.path,
        pairs_with=source.pairs_with and folder / source.pairs_with,
        environment=source.environment and folder / source.environment,
    )


def _with_packages(source: Source, config: Config, folder: Path) -> Source:
    environment = source.environment or config.environment
    if source.package:
        return replace(source, environment=environment, name=source.name or split_package(source.package)[1])
    return replace(
        source, code=tuple(each for code in source.code for each in code_folders(code, folder, environment))
    )


def _checked_page_link(template: str, where: str) -> str:
    if template and set(PLACEHOLDER.findall(template)) != {"path"}:
        raise InputError(
            f"{where}: the page link '{template}' must hold {{path}}, and no other part.",
            'Write it as "{path}.html".',
        )
    return template


def _answer(table: object, where: str) -> Answer:
    answer = load_table(Answer, table, where)
    stated = [answer.questions] if isinstance(answer.questions, str) else answer.questions
    questions = list(filter(None, map(as_text, stated)))
    if not answer.url.strip() or not questions:
        raise InputError(
            f"{where}: url or questions is empty.", "Give a link, and the questions that it answers."
        )
    return replace(answer, url=answer.url.strip(), questions=questions)


def _checked(source: Source, config: Config, where: str) -> Source:
    for path in filter(None, (source.path, source.pairs_with, *source.code)):
        if not path.exists():
            raise InputError(f"{path}: no such file or folder.", "Check the path of this source.")
    site, base_url = source.site or config.site, source.base_url or config.base_url
    language = source.language or config.language
    if site and site not in GENERATORS:
        raise InputError(f"{where}: unknown site '{site}'.", did_you_mean(site, GENERATORS))
    if language and not language_code(language):
        raise InputError(f"{where}: '{language}' is not a language.", "Use a code such as en, fr or it.")
    if base_url and not re.fullmatch(r"([a-z][a-z0-9+.-]*://|/)[^\s#]*", base_url, re.IGNORECASE):
        raise InputError(
            f"{where}: '{base_url}' is not a base URL.", "Write it as https://docs.example.com/."
        )
    _check_own_settings(source, where)
    return replace(
        source,
        name=source.name.strip(),
        site=site,
        page_link=_checked_page_link(source.page_link or config.page_link, where),
        audience=tuple(source.audience or config.audience),
        language=language_code(language),
        version=str(source.version),
        base_url=base_url and base_url.removesuffix("/") + "/",
    )


def _check_own_settings(source: Source, where: str) -> None:
    """Those for which the config has no default."""
    if len(source.name) > _LONGEST_NAME or not source.name.isprintable():
        raise InputError(
            f"{where}: the name is not one short line.", f"Use up to {_LONGEST_NAME} characters."
        )
    if not 0 < source.weight <= 100:
        raise InputError(
            f"{where}: weight is {source.weight}.", "Use a number above 0, up to 100; 1 is neutral."
        )
    for name in PLACEHOLDER.findall(source.link):
        if name not in _PLACEHOLDERS:
            raise InputError(
                f"{where}: link has an unknown part {{{name}}}.", did_you_mean(name, _PLACEHOLDERS)
            )
    for name in source.error_fields:
        if name not in ERROR_FIELDS:
            raise InputError(
                f"{where}: unknown key '{name}' in error_fields.", did_you_mean(name, ERROR_FIELDS)
            )
