"""The specs that a Fern API's `generators.yml` lists, and the names that Fern gives to what is in them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from indexer.data.values import as_list, as_map, as_text
from indexer.sites.anchors import to_ascii
from indexer.sites.project import Project, Setting, merged
from indexer.sites.site import SpecOperation

GROUP, METHOD = "x-fern-sdk-group-name", "x-fern-sdk-method-name"
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:st|nd|rd|th)\b|\d+|[^\W\dA-Za-z_]+")


class FernSpec(NamedTuple):
    # A file, or a folder of protos.
    path: Path
    # Where the site offers it for download. Empty for a format whose operations are not followed one by one.
    download: str
    # Fern's own keys, by `METHOD /path` or by a channel's key.
    overrides: dict[str, dict[str, Any]]


def specs_in(project: Project, folder: Path) -> Iterator[FernSpec]:
    config = project.settings(project.data(folder / "generators.yml", restricting=("api",)))
    api = config["api"] if config["api"] else config["openapi"]
    listed = list(api["specs"]) or list(api) or [api]

    def located(name: str) -> Path:
        return project.path(str(folder), name)

    def overrides_of(spec: Setting, values: Any = None) -> dict[str, Any]:
        for name in spec["overrides"].texts() or config["openapi-overrides"].texts():
            values = merged(values, project.data(located(name), restricting=("x-fern-ignore", "audiences")))
        return as_map(values)

    stated = [(each["openapi"].text() or each["path"].text() or each.text(), each) for each in listed]
    unstated = [(str(each), api) for each in sorted(folder.glob("openapi/openapi.*"))]
    for name, spec in [each for each in stated if each[0]] or unstated:
        yield FernSpec(located(name), "openapi.json", dict(_operation_keys(overrides_of(spec))))
    for spec in listed:
        if name := spec["asyncapi"].text():
            document = overrides_of(spec, project.data(located(name)))
            yield FernSpec(located(name), "asyncapi.json", dict(_channel_keys(document)))
        others = (spec["graphql"], spec["proto"]["root"], spec["proto"]["target"])
        yield from (FernSpec(located(each.text()), "", {}) for each in others if each.text())


def _operation_keys(overrides: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for path, item in as_map(overrides.get("paths")).items():
        for method, fields in as_map(item).items():
            yield f"{method.upper()} {path}", _own_keys(fields)


def _channel_keys(document: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """A channel has one page, in a group of its own name unless it states another."""
    is_version_two = as_text(document.get("asyncapi")).startswith("2")
    for key, channel in as_map(document.get("channels")).items():
        own = _own_keys(channel)
        groups = as_list(own.get(GROUP)) or [own.get(GROUP) or key]
        name = own.get("x-fern-display-name") or (key if is_version_two else groups[-1])
        yield str(key), {**own, GROUP: groups, METHOD: name}


def _own_keys(fields: Any) -> dict[str, Any]:
    return {key: value for key, value in as_map(fields).items() if str(key).startswith("x-fern-")}


def default_name(operation: SpecOperation, tag: str) -> str:
    """The operation's id, without its tag in front or the route that FastAPI puts behind it."""
    method, _, path = operation.route.partition(" ")
    name = as_text(operation.fields.get("operationId"))
    name = name.removesuffix(re.sub(r"\W", "_", f"{path}_{method.lower()}"))
    words, tag_words = _name_words(name), _name_words(tag)
    if tag_words and words[: len(tag_words)] == tag_words and words != tag_words:
        return " ".join(words[len(tag_words) :])
    return name or as_text(operation.fields.get("summary")) or operation.route


def _name_words(name: str) -> list[str]:
    is_camel_case = re.fullmatch("[a-z]+(?:[A-Z][a-z]+)*", name)
    return kebab_case(name).split("-") if is_camel_case else re.findall("[a-z0-9]+", name.lower())


def kebab_case(title: str) -> str:
    """As lodash has it, where a capital or a digit starts a word: `OAuth2` is `o-auth-2`."""
    bare = "".join(to_ascii(each) or each for each in re.sub("['’]", "", title))
    return "-".join(_WORD.findall(bare)).lower()
