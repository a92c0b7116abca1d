"""The one value that a GraphQL field, an rpc or a message carries, and the one that comes back."""

from typing import Any

from indexer.api.error_enums import returned_codes
from indexer.api.facts import Body, Card, Field, Response
from indexer.api.fields import Fields, holder
from indexer.api.inputs import arguments
from indexer.api.schema.examples import PLUMBING
from indexer.api.schema.shapes import Shape
from search.index.operation import Operation

# The type's own entry has the rest.
_MOST_KEYS = 20
_FEW_LINES = 4


def add_request(operation: Operation, card: Card, fields: Fields, shape: Shape, example: Any) -> None:
    if shape.properties:
        value = fields.listed("request", shape, operation.id, "sent", required=True, opens_named=True)
        value.fields.sort(key=_is_long)
        for each in value.fields:
            each.fields = sorted(each.fields, key=lambda inner: (inner.name in PLUMBING, _is_long(inner)))
        card.body = Body(value, [], example=example)
    operation.input_schema, operation.example = arguments(card, [], shape, listed_levels=2)


def _is_long(field: Field) -> bool:
    """An optional input with many fields, such as a filter, would keep its siblings out of an answer."""
    return (
        not field.is_needed
        and len(field.fields) + sum(len(each.fields) for each in field.fields) > _FEW_LINES
    )


def add_result(operation: Operation, card: Card, fields: Fields, shape: Shape) -> None:
    inner = holder(shape)[0]
    value = fields.listed("", shape, operation.id, "returned", required=False, levels=0)
    operation.output_keys = fields.keys(inner)
    keys = operation.output_keys[:_MOST_KEYS]
    more = len(inner.properties) - len(keys) if len(operation.output_keys) > _MOST_KEYS else 0
    card.responses = [Response("", value=value, keys=keys, more_keys=more)]
    card.codes = returned_codes(shape)
