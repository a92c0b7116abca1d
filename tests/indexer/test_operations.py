import json

import pytest
import yaml

SPEC = """
openapi: 3.1.0
info: {title: Shop, version: "1"}
paths:
  /orders/{id}:
    parameters:
      - {name: id, in: path, schema: {type: string}}
    put:
      operationId: order.update
      summary: Update an order
      security: [{oauth: ["orders:write"]}]
      parameters:
        - {name: mode, in: query, schema: {type: string, enum: [fast, safe], default: safe}}
        - {name: limit, in: query, required: "true", schema: {type: integer, maximum: 50}}
      requestBody:
        content:
          application/json: {schema: {$ref: "#/components/schemas/Order"}}
      responses:
        200:
          content:
            application/json: {schema: {$ref: "#/components/schemas/Order"}}
        409: {description: Locked, x-error-codes: [order_locked]}
components:
  schemas:
    Order:
      allOf:
        - properties:
            parent: {$ref: "#/components/schemas/Order"}
        - required: [total]
          properties:
            total: {oneOf: [{type: integer}, {type: string}], description: In cents.}
"""
TOOL = {
    "name": "order_update",
    "description": "Update an order. Stock is reserved again.",
    "inputSchema": {
        "properties": {"id": {"$ref": "#/$defs/id"}},
        "required": ["id"],
        "$defs": {"id": {"type": "string"}},
    },
    "outputSchema": {"properties": {"total": {}}},
    "annotations": {"destructiveHint": True},
    "_meta": {"com.example/minimum-rank": "admin", "acme": {"errorCodes": ["order_locked"], "confirm": True}},
}


def spec(version="3.1.0", **parts):
    return json.dumps({"swagger" if version == "2.0" else "openapi": version, **parts})


@pytest.mark.parametrize(
    "files",
    [{"api.yaml": SPEC}, {"api.json": json.dumps(yaml.safe_load(SPEC.replace("50", "50.0")))}],
    ids=["yaml", "json"],
)
def test_an_operation_is_compact_text(built, files):
    result = built(files)
    assert result["PUT /orders/{id}"].title == "PUT /orders/{id} (order.update)"
    assert result.lines("PUT /orders/{id}") == [
        "Update an order",
        "- id (path, string, required)",
        "- limit (query, integer, required, max 50)",
        "- total (body, integer or string, required): In cents.",
        "Auth: oauth",
        'Example: PUT /orders/<id>?limit=1 {"total":1}',
        "Scopes: orders:write",
        "- mode (query, string, default safe): One of: fast, safe.",
        "Body (Order)",
        "- parent (body, Order)",
        "Returns 200 (Order): Fields: parent, total",
        "- Error 409 order_locked: Locked",
    ]
    fields = ["Fields:", "- total (integer or string, required): In cents.", "- parent (Order)"]
    assert (result["Order"].kind, result.lines("Order")) == ("resource", fields)


def test_swagger_bodies_html_descriptions_and_deprecation(built):
    body = {"name": "body", "in": "body", "schema": {"properties": {"size": {"type": "integer"}}}}
    post = {"description": "<p>Makes a <code>box</code>.</p>", "deprecated": True, "parameters": [body]}
    result = built({"api.json": spec("2.0", paths={"/boxes": {"post": post}})})
    assert result.lines() == [
        "Deprecated. Makes a `box`.",
        'Example: POST /boxes {"size":1}',
        "- size (body, integer)",
    ]


def test_webhooks_and_the_methods_of_3_2(built):
    item = {"query": {"summary": "Find"}, "additionalOperations": {"COPY": {"summary": "Copy"}}}
    result = built({"api.json": spec("3.2.0", paths={"/a": item}, webhooks={"paid": {"post": {}}})})
    assert result.names("operation") == ["QUERY /a", "COPY /a", "POST paid"]


def test_references_reach_other_files_of_the_source(built):
    files = {
        "api.json": spec(paths={"/a": {"get": {"$ref": "parts/get.yaml"}}}),
        "parts/get.yaml": "summary: Read\nparameters:\n  - $ref: shared.yaml#/page",
        "parts/shared.yaml": "page: {name: page, in: query, type: integer}",
    }
    result = built(files)
    assert (result.lines(), result.warnings) == (["Read", "- page (query, integer)"], [])


@pytest.mark.parametrize(
    ("reference", "problem"),
    [
        ("https://x.example/a.json", "is remote, and is not fetched"),
        ("../outside.yaml", "is not a file inside the source"),
        ("#/components/absent", "points to nothing"),
    ],
)
def test_a_reference_that_cannot_be_followed_is_a_warning(built, reference, problem):
    text = f"openapi: 3.0.0\npaths:\n  /a:\n   get:\n    summary: Read\n    parameters: [$ref: '{reference}']"
    result = built({"api.yaml": text, "../outside.yaml": "{name: outside, in: query}"})
    assert result.lines() == ["Read"]
    assert result.report.warnings[0].endswith(f"api.yaml:6: $ref {reference} {problem}.")


def test_two_exports_of_a_spec_are_indexed_once(built):
    result = built({"a.yaml": SPEC, "b.yaml": SPEC.replace("In cents.", "Cents.")})
    assert result.report.counts == {"operation": 1, "error": 0, "resource": 1}


@pytest.mark.parametrize(
    "catalogue", [{"tools": [TOOL]}, {"jsonrpc": "2.0", "id": 1, "result": {"tools": [TOOL]}}, [TOOL]]
)
def test_a_tool_in_each_envelope(built, catalogue):
    result = built({"tools.json": json.dumps(catalogue)})
    assert result["order_update"].operation.risk == "destructive"
    assert result.lines() == [
        "Update an order.",
        "- id (string, required)",
        'Example: {"id":"<id>"}',
        "Behaviour: destructive",
        "Minimum rank: admin",
        "Confirmation: yes",
        "Returns:",
        "- total",
        "Errors: order_locked",
        "Stock is reserved again.",
    ]


def test_mcp_resources_are_entries(built):
    resource = {"uri": "shop://prices", "name": "Prices", "description": "The price list."}
    result = built({"tools.json": json.dumps({"resources": [resource]})})
    assert result.lines("Prices") == ["The price list.", "URI: shop://prices"]


def test_a_tool_joins_its_operation_only_when_paired(built):
    config = '[[source]]\npath = "api.yaml"\n[[source]]\npath = "tools.json"\n'
    files = {"api.yaml": SPEC, "tools.json": json.dumps([TOOL])}
    assert built({**files, "docbudget.toml": config}).names("operation") == [
        "PUT /orders/{id}",
        "order_update",
    ]
    paired = built({**files, "docbudget.toml": config + 'pairs_with = "api.yaml"'})
    assert paired.names("operation") == ["PUT /orders/{id}"]
    assert paired["PUT /orders/{id}"].aliases == ["order.update", "order_update"]
    added = {"Stock is reserved again.", "Behaviour: destructive", "Minimum rank: admin", "Confirmation: yes"}
    assert set(paired.lines("PUT /orders/{id}")) - set(built({"api.yaml": SPEC}).lines()) == added


def test_an_error_lists_the_operations_that_raise_it(built):
    result = built({"api.yaml": SPEC, "errors.json": '{"order_locked": "It is being paid."}'})
    assert result.lines("order_locked") == ["It is being paid.", "Raised by: PUT /orders/{id}"]


def test_an_operation_has_a_risk_and_an_outline_of_its_input(built):
    states = {"type": "array", "items": {"type": "string", "enum": ["open", "paid"]}}
    purge = {"summary": "Delete orders", "parameters": [{"name": "states", "in": "query", "schema": states}]}
    paths = {"/orders/batch": {"post": purge}, "/orders": {"post": {"summary": "Create an order"}}}
    result = built({"openapi.json": json.dumps({"openapi": "3.1.0", "paths": paths})})
    assert [entry.operation.risk for entry in result.entries] == ["destructive", "write"]
    assert result["POST /orders/batch"].operation.input_schema["properties"] == {"states": states}
