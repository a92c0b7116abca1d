"""Each send and each receive of an AsyncAPI document is an operation."""

import pytest

from search.errors import InputError

THREE = """
asyncapi: 3.0.0
info: {title: Kiln events, version: "1"}
servers:
  live: {host: broker.example.com, protocol: mqtt, security: [{type: userPassword}]}
  other: {host: other.example.com, protocol: kafka}
channels:
  orders:
    address: ovens/{serial}/orders
    parameters: {serial: {description: On the door.}}
    servers: [{$ref: "#/servers/live"}]
    messages:
      move: {$ref: "#/components/messages/Move"}
      stop: {payload: {type: object, required: [reason], properties: {reason: {type: string}}}}
  heat:
    address: /heat
    messages:
      reading:
        payload:
          schemaFormat: application/vnd.apache.avro;version=1.9.0
          schema: {type: record, name: Reading, fields: [{name: celsius, type: double, doc: At the roof.}]}
operations:
  moveDamper:
    action: receive
    traits: [{summary: Move the damper}]
    channel: {$ref: "#/channels/orders"}
    messages: [{$ref: "#/channels/orders/messages/move"}]
    reply: {channel: {$ref: "#/channels/heat"}}
  anyOrder: {action: receive, channel: {$ref: "#/channels/orders"}}
  reportHeat: {action: send, summary: Report the heat, channel: {$ref: "#/channels/heat"}}
components:
  messages:
    Move:
      headers: {required: [trace], properties: {trace: {type: string}}}
      payload: {type: object, required: [percent], properties: {percent: {type: integer}}}
      examples: [{payload: {percent: 40}}]
  schemas:
    ErrorCode: {type: string, enum: [JAMMED]}
"""
TWO = """
asyncapi: 2.6.0
info: {title: Kiln events, version: "1"}
servers:
  live: {url: "wss://kiln.example.com", protocol: wss, security: [{key: []}]}
channels:
  heat:
    subscribe: {message: {summary: The heat changed, payload: {properties: {celsius: {type: number}}}}}
    publish: {operationId: setHeat, message: {payload: {type: integer, minimum: 20}}}
components:
  securitySchemes:
    key: {type: httpApiKey, in: query, name: token}
"""
YOU_SEND = "Direction: you send (publish), and the application receives."
YOU_RECEIVE = "Direction: the application sends, and you receive (subscribe)."


def test_version_three(built):
    result = built({"events.yaml": THREE})
    assert result.lines("moveDamper") == [
        "Move the damper",
        "Channel: ovens/{serial}/orders",
        "- serial (channel, string, required): On the door.",
        "- trace (header, string, required)",
        YOU_SEND,
        "Server: broker.example.com (protocol mqtt)",
        "Auth: userPassword",
        "- percent (payload, integer, required)",
        'Example: {"percent":40}',
        "Message: move",
        "Returns: A reply on /heat. Fields: celsius",
    ]
    assert "- reason (payload, string, required, only for stop)" in result.lines("anyOrder")
    assert {YOU_RECEIVE, "- celsius (payload, number, required): At the roof."} <= set(
        result.lines("reportHeat")
    )
    assert result["reportHeat"].operation.example is None
    assert result["moveDamper"].operation.example == {"serial": "<serial>", "trace": "<trace>", "percent": 40}
    assert result.names("error") == ["JAMMED"]


def test_version_two_is_written_from_the_readers_side(built):
    result = built({"events.yaml": TWO})
    assert result.lines("subscribe heat")[:3] == ["The heat changed", "Channel: heat", YOU_RECEIVE]
    assert result.lines("setHeat")[2:] == [
        YOU_SEND,
        "Server: wss://kiln.example.com (protocol wss)",
        "Auth: query parameter `token=<key>`",
        "- payload (integer, required, min 20)",
        "Example: 20",
    ]


def test_what_cannot_be_read_is_named(built):
    with pytest.raises(InputError, match=r"events\.yaml:3: not valid YAML"):
        built({"events.yaml": "asyncapi: 3.0.0\ninfo: [\n", "index.md": "# Kiln\n\nHello."})
    result = built(
        {"events.yaml": THREE.replace("apache.avro", "google.protobuf").replace("action: send", "x: 1")}
    )
    assert [each.split(": ")[1][:25] for each in result.warnings] == [
        "a schema in application/v",
        "the operation reportHeat ",
    ]


SOCKET = """
asyncapi: 2.6.0
info: {title: Kiln events, version: "1"}
channels:
  /v1/{studio}/sound:
    bindings:
      ws:
        method: GET
        query: {required: [rate], properties: {codec: {enum: [pcm]}, rate: {type: integer}}}
        headers: {$ref: "#/components/schemas/Headers"}
    publish:
      operationId: hum
      message:
        oneOf: [{payload: {type: string, format: binary}}, {$ref: "#/components/messages/sound/Stop"}]
    subscribe: {operationId: listen, message: {payload: {properties: {pitch: {type: integer}}}}}
  /: {subscribe: {operationId: greet}}
components:
  messages:
    sound/Stop: {payload: {type: object, required: [stop], properties: {stop: {type: boolean}}}}
  schemas:
    Headers: {properties: {X-Trace: {type: string}}}
"""


def test_a_connection_has_inputs_whichever_way_its_messages_go(built):
    result = built({"events.yaml": SOCKET})
    assert result.lines("listen")[2:] == [
        "- studio (channel, string, required)",
        "- rate (connection query, integer, required)",
        YOU_RECEIVE,
        'Example: {"pitch":1}',
        'Bindings: {"ws":{"method":"GET"}}',
        "- pitch (payload, integer)",
        "- codec (connection query): One of: pcm.",
        "- X-Trace (connection header, string)",
    ]
    assert result["listen"].operation.input_schema["required"] == ["studio", "rate"]


def test_a_reference_may_leave_a_slash_unescaped_and_an_example_is_not_raw_bytes(built):
    result = built({"events.yaml": SOCKET})
    assert 'Example: {"stop":false}' in result.lines("hum") and not result.warnings


def test_a_domain_is_no_version_and_no_parameter(built):
    result = built({"events.yaml": SOCKET})
    assert [result[each].operation.domain for each in ("hum", "greet")] == ["sound", "kiln-events"]
