"""What a spec's operation sends and gets back: parameters, body, responses and callbacks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from indexer.api.facts import Body, Callback, Card, Field, Response
from indexer.api.fields import FIELDS, LEVELS, Fields, holder, is_named
from indexer.api.inputs import arguments
from indexer.api.schema.examples import example_of, stated_example
from indexer.api.schema.pointers import Node
from indexer.api.schema.shapes import Shape, Shapes
from indexer.api.schema.xml import is_xml, xml_example
from indexer.data.values import as_list, as_map, as_text, is_true
from search.index.operation import Operation

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
# A longer enum is the platform's whole list of codes, not this response's.
_CODES_A_RESPONSE = 10
_SELF_EVIDENT = frozenset(("integer", "number", "boolean"))
_LONGEST_EXAMPLE = 300
_MOST_MEDIA_TYPES = 10
_SWAGGER_STYLES = {"csv": "form", "ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}


class Messages:
    def __init__(self, shapes: Shapes, fields: Fields, root: Node) -> None:
        self._shapes, self._resolver, self._fields, self._root = shapes, shapes.resolver, fields, root
        self._responses: dict[tuple[int, bool], Response] = {}
        self._stated: dict[int, tuple[str, ...]] = {}
        self._examples: dict[tuple[object, ...], Any] = {}

    def read(self, item: Node, node: Node, operation: Operation, card: Card) -> None:
        """Fills the card, and what the operation stores of its inputs and output."""
        self._request(item, node, operation, card)
        responses = {
            status: each for status, each in self._resolver.children(node, "responses") if status[:2] != "x-"
        }
        has_success = any(status.startswith(("1", "2", "3")) for status in responses)
        for status, each in responses.items():
            is_failure = status.startswith(("4", "5")) or (status == "default" and has_success)
            response = self._response(each, is_failure, operation.route)
            card.responses.append(replace(response, status=as_text(status)[:20]))
        card.codes = self._stated_codes(node)
        card.callbacks = list(self._callbacks(node))
        operation.output_keys = next(
            (each.keys for each in card.responses if each.keys and not each.is_failure), []
        )

    def _request(self, item: Node, node: Node, operation: Operation, card: Card) -> None:
        resolver = self._resolver
        # An operation's parameter replaces the path's of the same name and place.
        parameters = {
            (as_text(each.fields.get("in")), as_text(each.fields.get("name"))[:200]): each
            for each in (*resolver.items(item, "parameters"), *resolver.items(node, "parameters"))
            if "name" in each.fields
        }
        # A call needs every name in its path, whether or not the spec declares it.
        for name in re.findall(r"\{([^{}]+)\}", operation.path * (not card.is_webhook)):
            parameters.setdefault(("path", name), Node({}, node.file))
        body, shapes = resolver.child(node, "requestBody"), []
        for (place, name), parameter in parameters.items():
            if place == "body":
                body = parameter
                continue
            field, shape = self._parameter(name, place, parameter, operation.route)
            card.parameters.append(field)
            shapes.append(shape)
            owners = parameter, self._payload(parameter)[1]
            if field.is_required:
                card.examples[place, name] = self._example(shape, name, *owners)
                if place == "path" and self._is_made_up(field, shape, owners):
                    card.placeholders.add(name)
            elif not field.choices and not _SELF_EVIDENT.intersection(shape.types):
                field.example = _short(each for owner in owners for each in self._given(owner))
        consumed = [
            as_text(each) for each in as_list(node.fields.get("consumes", self._root.fields.get("consumes")))
        ]
        body_shape = self._body(body, consumed, operation.route, card) if body.fields else None
        if not card.body and any(each.place == "formData" for each in card.parameters):
            card.body = Body(Field("body"), consumed or ["application/x-www-form-urlencoded"])
        operation.input_schema, example = arguments(card, shapes, body_shape)
        # A webhook's is long and seldom read, so `toolset_read` makes it from the schema.
        operation.example = None if card.is_webhook else example

    def _parameter(self, name: str, place: str, node: Node, owner: str) -> tuple[Field, Shape]:
        fields = node.fields
        media_type, _, schema = self._payload(node)
        shape = self._shapes.of(schema if schema.fields else node)
        is_required = place == "path" or is_true(fields.get("required"))
        if place == "querystring":
            is_required |= bool(shape.required)
        field = self._fields.listed(name, shape, owner, "sent", required=is_required)
        field.place = place
        field.description = self._fields.text(fields.get("description")) or field.description
        if is_true(fields.get("deprecated")):
            field.rules = field.rules | {"deprecated": True}
        kinds = {kind for each in (shape, *(leaf.shape for leaf in shape.leaves)) for kind in each.types}
        if media_type:
            field.style = media_type, False
        elif kinds & {"array", "object"} and not schema.fields:
            joined = as_text(fields.get("collectionFormat"))
            field.style = _SWAGGER_STYLES.get(joined, "form"), joined == "multi"
        elif kinds & {"array", "object"} or fields.get("style") in ("label", "matrix"):
            style = as_text(fields.get("style")) or ("form" if place in ("query", "cookie") else "simple")
            field.style = style, is_true(fields.get("explode", style == "form"))
        return field, shape

    def _body(self, node: Node, consumed: list[str], owner: str, card: Card) -> Shape | None:
        media_type, media, schema = self._payload(node)
        shape = self._shapes.of(schema)
        is_closed = shape.keywords.get("additionalProperties") is False
        if is_closed and not shape.properties and not shape.variants:
            return None
        # Many specs leave out `required` on a body that has required fields.
        inner = holder(shape)[0]
        has_required = all(each.required for each in [leaf.shape for leaf in inner.leaves] or [inner])
        is_required = is_true(node.fields.get("required")) or has_required
        # A webhook's body is received, so none of it is an input, and a named one has an entry.
        levels = 1 if card.is_webhook and is_named(inner) else LEVELS
        value = self._fields.listed("body", shape, owner, "sent", required=not card.is_webhook, levels=levels)
        value.place, value.is_required = "body", is_required
        _encode(value, media)
        description = self._fields.text(node.fields.get("description"))
        offered = [media_type] if media_type else consumed[:_MOST_MEDIA_TYPES]
        card.body = Body(value, offered, description)
        card.body.example = {} if card.is_webhook else self._example(shape, "body", media)
        if offered and is_xml(offered[0]) and not card.is_webhook:
            card.body.example_text = xml_example(card.body.example, shape, self._given(media))
        self._add_other_forms(card.body, node, shape, owner)
        return shape

    def _add_other_forms(self, body: Body, node: Node, shape: Shape, owner: str) -> None:
        for name, other in islice(self._resolver.children(node, "content"), _MOST_MEDIA_TYPES):
            name, form = as_text(name)[:100], self._shapes.of(other.at("schema"))
            if self._fields.keys(form, "sent") not in ([], self._fields.keys(shape, "sent")):
                body.other_forms[name] = self._fields.listed("body", form, owner, "sent", required=False)
            elif name not in body.media_types:
                body.media_types.append(name)

    def _is_made_up(self, field: Field, shape: Shape, owners: Iterable[Node]) -> bool:
        given = (each for owner in owners for each in self._given(owner))
        return not field.choices and stated_example(shape, given) is None

    def _example(self, shape: Shape, name: str, *owners: Node) -> Any:
        given = [each for owner in owners for each in self._given(owner) if each is not None]
        key = shape, name, *map(id, given)
        if key not in self._examples:
            self._examples[key] = example_of(shape, name, given, shows_a_field=True)
        return self._examples[key]

    def _given(self, owner: Node) -> Iterator[Any]:
        yield self._resolver.child(owner, "example").value
        yield owner.fields.get("x-example")
        for name, each in self._resolver.children(owner, "examples") if "examples" in owner.fields else ():
            # Swagger 2.0 keys bare examples by their media type.
            is_bare = "/" in name and each.fields.keys().isdisjoint(("value", "dataValue"))
            yield each.value if is_bare else each.fields.get("dataValue", each.fields.get("value"))

    def _response(self, node: Node, is_failure: bool, owner: str) -> Response:
        key = id(node.value), is_failure
        known = self._responses.get(key)
        if known and (is_failure or not known.value or not known.value.fields):
            return known
        media_type, media, schema = self._payload(node)
        shape = self._shapes.of(schema)
        text = self._fields.text(node.fields.get("description") or node.fields.get("summary"))
        found = self._responses[key] = Response("", text, media_type=media_type, is_failure=is_failure)
        for name, header in list(self._resolver.children(node, "headers"))[:FIELDS]:
            found.headers.append(self._parameter(as_text(name), "header", header, owner)[0])
        found.keys = self._fields.keys(shape)
        if is_failure:
            found.codes = self._error_codes(node, shape)
        elif schema.fields:
            levels = 0 if shape.name or is_named(holder(shape)[0]) else LEVELS
            found.value = self._fields.listed("", shape, owner, "returned", required=False, levels=levels)
        if not is_failure and not found.keys:
            found.example = _short(self._given(media))
        return found

    def _error_codes(self, response: Node, shape: Shape) -> tuple[str, ...]:
        """The codes that a failure names in an extension, in its examples, or in a short enum."""
        stated = self._stated_codes(response)
        codes: list[Any] = []
        for owner in (response, *(media for _, media in self._resolver.children(response, "content"))):
            for example in map(as_map, self._given(owner)):
                code = as_map(example.get("error")).get("code") or example.get("code")
                codes += [code] if isinstance(code, str) and " " not in code else []
        inner = (
            shape.field("error") if "error" in shape.properties and "code" not in shape.properties else shape
        )
        if "code" in inner.properties:
            field = inner.field("code")
            values = field.choices or [value for each in field.leaves for value in each.shape.choices[:20]]
            codes += values if len(values) <= _CODES_A_RESPONSE else []
        if len(stated) == 1 and not codes:
            return stated[0]
        return tuple(dict.fromkeys(filter(None, chain(*stated, map(as_text, codes)))))

    def _stated_codes(self, node: Node) -> list[tuple[str, ...]]:
        lists = [as_list(self._resolver.child(node, key).value) for key in ("x-error-codes", "x-errors")]
        for listed in lists:
            if listed and id(listed) not in self._stated:
                codes = (as_text(as_map(each).get("code", each)) for each in listed)
                self._stated[id(listed)] = tuple(dict.fromkeys(filter(None, codes)))
        return [self._stated[id(listed)] for listed in lists if listed]

    def _callbacks(self, node: Node) -> Iterator[Callback]:
        resolver = self._resolver
        for name, callback in resolver.children(node, "callbacks"):
            for address, value in list(callback.fields.items())[:FIELDS]:
                item = resolver.resolved(Node(value, callback.file))
                for method in (key for key in item.fields if key.lower() in METHODS):
                    call = resolver.child(item, method)
                    texts = (self._fields.text(call.fields.get(key)) for key in ("summary", "description"))
                    shape = self._shapes.of(self._payload(resolver.child(call, "requestBody"))[2])
                    route = f"{method.upper()} {as_text(address)}"
                    yield Callback(as_text(name), route, " ".join(texts), self._fields.keys(shape))

    def _payload(self, owner: Node) -> tuple[str, Node, Node]:
        """The media type of a body, a response or a parameter, what holds its schema, and that schema."""
        content = self._resolver.child(owner, "content")
        chosen = next((name for name in content.fields if "json" in name), next(iter(content.fields), ""))
        media = self._resolver.child(content, chosen) if chosen else owner
        schema = media.at("itemSchema" if "itemSchema" in media.fields else "schema")
        return as_text(chosen)[:100], media, schema


def _encode(body: Field, media: Node) -> None:
    """An Encoding Object gives a form's field its style and its media type."""
    for each in body.fields:
        encoding = media.at("encoding").at(each.name).fields
        if encoding.keys() & {"style", "explode", "allowReserved"}:
            style = as_text(encoding.get("style")) or "form"
            if _has_parts(each):
                each.style = style, is_true(encoding.get("explode", style == "form"))
        if part_type := as_text(encoding.get("contentType")):
            each.rules = each.rules | {"contentMediaType": part_type}


def _has_parts(field: Field) -> bool:
    return any(each.name not in ("string", "null", *_SELF_EVIDENT) for each in field.types)


def _short(examples: Iterable[Any]) -> Any:
    given = (each for each in examples if each not in (None, "", [], {}))
    return next((each for each in islice(given, 3) if len(repr(each)) <= _LONGEST_EXAMPLE), None)
