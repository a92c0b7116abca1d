"""The lines without which no call can be written, in the order of each kind of API."""

from indexer.api.facts import Card, GraphQLCall, HttpRule, MessageCall, RpcCall
from indexer.api.rendering.access import access_lines
from indexer.api.rendering.example import example_call
from indexer.api.rendering.fields import field_lines, json_text, line
from indexer.api.rendering.inputs import Inputs
from indexer.document.pieces import LONGEST_PIECE, one_line
from search.index.model import Form, Piece, Role
from search.index.operation import Operation

_STREAMING = {
    (False, False): "",
    (True, False): ". Client streaming: you send a stream of requests, and get one response.",
    (False, True): ". Server streaming: you send one request, and get a stream of responses.",
    (True, True): ". Bidirectional streaming: you send a stream of requests, and get a stream of responses.",
}
# A document is written from the application's side, and its reader stands on the other.
_DIRECTIONS = {
    True: "Direction: the application sends, and you receive (subscribe).",
    False: "Direction: you send (publish), and the application receives.",
}


def call_lines(operation: Operation, card: Card, inputs: Inputs) -> list[Piece]:
    parameters, fields, access = inputs.required_parameters(), inputs.required_fields(), access_lines(card)
    match card.call:
        case GraphQLCall(document, variables):
            example = f"{document} with variables {json_text(variables)}" if variables else document
            return [*fields, *_example(example)]
        case RpcCall() as call:
            address = _fact(
                f"gRPC: {call.address}{_STREAMING[call.streams_requests, call.streams_responses]}"
            )
            route = [_fact(f"HTTP: {_route(each)}") for each in call.routes[:1]]
            return [*fields, address, *route, *access, *_example(json_text(call.example))]
        case MessageCall() as call:
            channel = _fact(f"Channel: {call.channel or 'not known until run time'}")
            example = "" if call.example is None else json_text(call.example)
            direction = _fact(_DIRECTIONS[call.is_received])
            return [
                channel,
                *parameters,
                direction,
                *access,
                *fields,
                *_media_types(card),
                *_example(example),
            ]
    if card.is_webhook:
        notice = _fact("Webhook: the platform sends this request to you.")
        return [notice, *parameters, *fields, *access, *_media_types(card)]
    types, call_example = _media_types(card), _example(example_call(operation, card))
    # An example in JSON says its own type, so the other types can wait.
    is_json = card.body is not None and card.body.media_types[:1] == ["application/json"]
    return [*parameters, *fields, *access, *(call_example + types if is_json else types + call_example)]


def later_lines(card: Card) -> list[Piece]:
    """They follow the optional inputs."""
    if isinstance(card.call, MessageCall):
        return [piece for each in card.call.options for piece in field_lines(Role.OPTIONAL, each, each.place)]
    routes = card.call.routes[1:] if isinstance(card.call, RpcCall) else []
    return [piece for each in routes for piece in line(Role.OPTIONAL, f"Also HTTP: {_route(each)}")]


def _route(rule: HttpRule) -> str:
    rest = "the other fields are" if "{" in rule.template else "the request is"
    body = {"": "", "*": f" ({rest} the body)"}.get(rule.body, f" (the body is {rule.body})")
    return f"{rule.method} {rule.template}{body}"


def _fact(text: str) -> Piece:
    return Piece(one_line(text)[:LONGEST_PIECE], Form.LINE, Role.SUMMARY)


def _media_types(card: Card) -> list[Piece]:
    if not card.body or card.body.media_types in ([], ["application/json"]):
        return []
    return line(Role.EXAMPLE, f"Content-Type: {' or '.join(card.body.media_types)}")


def _example(call: str) -> list[Piece]:
    """Part of an example would be a wrong one."""
    text = f"Example: {call}"
    return [Piece(text, Form.LINE, Role.EXAMPLE)] if call and len(text) <= LONGEST_PIECE else []
