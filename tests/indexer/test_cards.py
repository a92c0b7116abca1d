"""What a card says of each part of an operation."""

import json

import pytest

from search.index.model import Role
from tests.indexer.specs import INTEGER, STRING, holding, ref, requiring, spec

SCHEMAS = {
    "Sack": {"properties": {"kilograms": {"type": "number"}}},
    "Stamp": {"type": "string", "readOnly": True},
    "Vessel": {"$anchor": "Jar", "properties": {"height": INTEGER}},
    "Burner": requiring(fuel={"enum": ["propane"]}, pressure=INTEGER),
    "Coil": requiring(fuel={"const": "mains"}, volts=INTEGER),
    "Mould": {**requiring(shape=STRING), "discriminator": {"propertyName": "shape"}},
    "Bowl": {"allOf": [ref("Mould"), requiring(radius=INTEGER)]},
    "Tile": {"allOf": [ref("Mould")]},
    "Heat": {**INTEGER, "oneOf": [{"const": 1, "title": "low"}, {"const": 2, "title": "high"}]},
    "Nudge": requiring(act=STRING),
    "Resize": requiring(act=STRING, size=INTEGER),
}
ACTS = {"stop": "Nudge", "start": "Nudge", "resize": "Resize"}


def parameter(schema, place="query", **beside):
    return {"parameters": [{"name": "p", "in": place, "schema": schema, **beside}]}


def body(schema, **beside):
    return {"requestBody": holding(schema, **beside)}


def field(schema):
    return body({"properties": {"f": schema}})


def sent_as(media_type, schema, **beside):
    return {"requestBody": {"content": {media_type: {"schema": schema, **beside}}}}


def response(status="200", **said):
    return {"responses": {status: said}}


CARDS = {
    "exclusive bounds": (
        parameter({**INTEGER, "exclusiveMinimum": 2, "maximum": 9, "exclusiveMaximum": True}),
        ["- p (query, integer, above 2, below 9)"],
    ),
    "joined array": (
        parameter({"type": "array", "maxItems": 5, "items": STRING}, explode=False),
        ["- p (query, array of string, max items 5, comma-separated)"],
    ),
    "deep object": (
        parameter({"properties": {"since": STRING}}, style="deepObject"),
        ["- p (query, object, sent as p[key]=value)", "  - since (string)"],
    ),
    "parameter's example": (
        parameter(STRING, example="a = b"),
        ["- p (query, string): For example: `a = b`"],
    ),
    "required header": (
        parameter({**STRING, "format": "date"}, "header", required=True),
        ["- p (header, date string, required)", "Example: POST /pots with header p: 2000-01-01"],
    ),
    "string rules": (
        field({"type": ["null", "string"], "minLength": 3, "pattern": "^a+$", "contentEncoding": "base64"}),
        [
            'Example: POST /pots {"f":"aaa"}',
            "- f (body, string or null, min length 3, pattern `^a+$`, in base64)",
        ],
    ),
    "false default": (
        field({"type": "boolean", "default": False}),
        ['Example: POST /pots {"f":false}', "- f (body, boolean, default false)"],
    ),
    "map": (
        field({"additionalProperties": ref("Sack")}),
        ['Example: POST /pots {"f":{}}', "- f (body, map of Sack)"],
    ),
    "tuple": (
        field({"prefixItems": [STRING, INTEGER]}),
        ['Example: POST /pots {"f":["<f>",1]}', "- f (body, [string, integer])"],
    ),
    "narrowed": (
        field({"allOf": [{**INTEGER, "maximum": 99}, {"maximum": 12}]}),
        ['Example: POST /pots {"f":1}', "- f (body, integer, max 12)"],
    ),
    "read-only": (
        body(requiring(at={"allOf": [ref("Stamp")]}, size=INTEGER)),
        ["- size (body, integer, required)", 'Example: POST /pots {"size":1}'],
    ),
    "named numbers": (
        field(ref("Heat")),
        ['Example: POST /pots {"f":1}', "- f (body, integer): One of: 1 (low), 2 (high)."],
    ),
    "one of those": (
        body(requiring(f={"enum": [2], "allOf": [ref("Heat")]})),
        ["- f (body, integer, required): One of: 2.", 'Example: POST /pots {"f":2}'],
    ),
    "anchor": (
        body({"$ref": "#Jar"}),
        ['Example: POST /pots {"height":1}', "Body (Vessel)", "- height (body, integer)"],
    ),
    "own example": (
        body(requiring(label=STRING), example={"label": "jug"}),
        ["- label (body, string, required)", 'Example: POST /pots {"label":"jug"}'],
    ),
    "wrong example": (
        body(requiring(label=STRING), example={"label": 5}),
        ["- label (body, string, required)", 'Example: POST /pots {"label":"<label>"}'],
    ),
    "variants": (
        body({"oneOf": [ref("Burner"), ref("Coil")]}),
        [
            "- fuel (body, required, only for fuel=propane): One of: propane.",
            "- pressure (body, integer, required, only for fuel=propane)",
            "- fuel (body, required, only for fuel=mains): One of: mains.",
            "- volts (body, integer, required, only for fuel=mains)",
            'Example: POST /pots {"fuel":"propane","pressure":1}',
            "Variants: Burner (fuel=propane), Coil (fuel=mains).",
        ],
    ),
    "several values for a variant": (
        body(
            {
                "oneOf": [ref("Nudge"), ref("Resize")],
                "discriminator": {"propertyName": "act", "mapping": ACTS},
            }
        ),
        [
            "- act (body, string, required): One of: stop, start, resize.",
            "- size (body, integer, required, only for act=resize)",
            'Example: POST /pots {"act":"stop"}',
            "Variants: Nudge (act=stop or start), Resize (act=resize).",
        ],
    ),
    "subtypes with no mapping": (
        body(ref("Mould")),
        [
            "- shape (body, string, required): One of: Bowl, Tile.",
            "- radius (body, integer, required, only for shape=Bowl)",
            'Example: POST /pots {"shape":"Bowl","radius":1}',
            "Variants: Bowl (shape=Bowl), Tile (shape=Tile).",
        ],
    ),
    "one subtype": (
        body(ref("Tile")),
        ["- shape (body, string, required)", 'Example: POST /pots {"shape":"<shape>"}', "Body (Tile)"],
    ),
    "conditions": (
        body(
            {
                **requiring(fuel={"enum": ["gas", "coil"]}),
                "if": {"properties": {"fuel": {"const": "gas"}}},
                "then": requiring(bar=INTEGER),
                "else": requiring(volts=INTEGER),
                "dependentRequired": {"card": ["cvc"]},
            }
        ),
        [
            "- fuel (body, required): One of: gas, coil.",
            "- bar (body, integer, required when fuel=gas)",
            "- volts (body, integer, required unless fuel=gas)",
            'Example: POST /pots {"fuel":"gas","bar":1}',
            "- cvc (body, required when card is sent)",
        ],
    ),
    "words or objects": (
        {
            "requestBody": {
                "required": True,
                **holding(
                    {
                        "items": {
                            "oneOf": [
                                {**STRING, "enum": ["words", "typo"]},
                                requiring(asc=STRING),
                                requiring(desc=STRING),
                            ]
                        }
                    }
                ),
            }
        },
        [
            "- body (array of (string or object), required): Values: words, typo."
            " Variants: variant 1 (with asc), variant 2 (with desc).",
            'Example: POST /pots ["words"]',
            "- [].asc (body, string, required, only for variant 1)",
            "- [].desc (body, string, required, only for variant 2)",
        ],
    ),
    "two forms": (
        {
            "requestBody": {
                "content": {
                    "text/csv": {"schema": requiring(rows=STRING)},
                    "application/json": {"schema": requiring(url=STRING)},
                }
            }
        },
        [
            "- url (body, string, required)",
            'Example: POST /pots {"url":"<url>"}',
            "- or another body, as text/csv:",
            "  - rows (string, required)",
        ],
    ),
    "response fields": (
        response(**holding({"properties": {"data": requiring(cone=INTEGER), "pin": {"writeOnly": True}}})),
        ["Returns 200:", "- data (object)", "  - cone (integer)"],
    ),
    "response example": (
        response(**holding({}, example={"id": 7})),
        ['Returns 200: For example: `{"id":7}`'],
    ),
    "default response": (
        response("default", **holding(ref("Sack"))),
        ["Returns default (Sack): Fields: kilograms"],
    ),
    "failure": (
        response(
            "429",
            description="Slow down.",
            headers={"Retry-After": {"schema": INTEGER}},
            **holding(requiring(code=STRING), example={"code": "too_many"}),
        ),
        [
            "- Retry-After (response header, integer)",
            "- Error 429 too_many: Slow down.",
            "Fields of a failure: code",
        ],
    ),
    "callback": (
        {"callbacks": {"done": {"{$url}": {"post": {"summary": "It is fired.", **body(ref("Sack"))}}}}},
        ["Callback done (POST {$url}): It is fired. Sends: kilograms"],
    ),
    "sample": ({"x-codeSamples": [{"lang": "Python", "source": "fire()"}]}, ["```python", "fire()\n"]),
}


@pytest.mark.parametrize(("operation", "lines"), CARDS.values(), ids=CARDS)
def test_a_card_says(built, operation, lines):
    result = built({"api.json": spec({"/pots": {"post": {"summary": "Add", **operation}}}, SCHEMAS)})
    assert result.lines("POST /pots") == ["Add", *lines]


FORM, PARTS = "application/x-www-form-urlencoded", "multipart/form-data"
GLAZES = requiring(glazes={"items": STRING, "example": ["ash", "tin foil"]})
FIRING = requiring(firing=requiring(cone=INTEGER))
MARKED = {"id": {**INTEGER, "readOnly": True}, "name": STRING}
VESSEL = {
    "xml": {"name": "vessel", "prefix": "k", "namespace": "urn:kiln"},
    **requiring(
        id={**INTEGER, "xml": {"attribute": True}},
        glazes={"xml": {"wrapped": True}, "items": {**STRING, "xml": {"name": "glaze"}}},
        marks={"items": STRING, "example": ["a<b", "c"]},
    ),
}
EXAMPLES = {
    "form array": (sent_as(FORM, GLAZES), "glazes=ash&glazes=tin%20foil"),
    "joined": (
        sent_as(FORM, GLAZES, encoding={"glazes": {"style": "pipeDelimited"}}),
        "glazes=ash|tin%20foil",
    ),
    "form object": (sent_as(FORM, FIRING), "firing=%7B%22cone%22:1%7D"),
    "exploded object": (sent_as(FORM, FIRING, encoding={"firing": {"explode": True}}), "cone=1"),
    "deep object": (sent_as(FORM, FIRING, encoding={"firing": {"style": "deepObject"}}), "firing[cone]=1"),
    "text parts": (sent_as(PARTS, GLAZES), "glazes=ash glazes='tin foil'"),
    "object part": (sent_as(PARTS, FIRING), 'firing={"cone":1}'),
    "no form": (sent_as("application/vnd.platform+json", FIRING), '{"firing":{"cone":1}}'),
    "xml": (
        sent_as("text/xml", VESSEL),
        '<k:vessel xmlns:k="urn:kiln" id="1"><glazes><glaze>{glazes}</glaze></glazes>'
        "<marks>a&lt;b</marks><marks>c</marks></k:vessel>",
    ),
    "xml of a named schema": (
        sent_as("application/xml", ref("Sack")),
        "<Sack><kilograms>1</kilograms></Sack>",
    ),
    "author's xml": (sent_as("application/xml", VESSEL, example="<a>\n  <b/>\n</a>"), "<a><b/></a>"),
    "read-only within": (
        body(
            {"properties": {"pots": {"items": {"properties": MARKED}}}},
            example={"pots": [{"id": 7, "name": "x"}]},
        ),
        '{"pots":[{"name":"x"}]}',
    ),
    "first ordinary field": (
        body({"properties": {"old": {"deprecated": True}, "sack": ref("Sack"), **MARKED}}),
        '{"name":"<name>"}',
    ),
}


@pytest.mark.parametrize(("operation", "sent"), EXAMPLES.values(), ids=EXAMPLES)
def test_an_example_is_written_as_it_goes_on_the_wire(built, operation, sent):
    result = built({"api.json": spec({"/pots": {"post": operation}}, SCHEMAS)})
    assert f"Example: POST /pots {sent}" in result.lines("POST /pots")


def test_a_path_holds_the_authors_example_or_a_placeholder(built):
    schemas = {"a": {**STRING, "pattern": "^[0-9]+$"}, "b": {**INTEGER, "example": 7}, "c": {"enum": ["top"]}}
    parameters = [{"name": name, "in": "path", "schema": each} for name, each in schemas.items()]
    result = built({"api.json": spec({"/{a}/{b}/{c}": {"get": {"parameters": parameters}}})})
    assert "Example: GET /<a>/7/top" in result.lines()


def test_a_card_spends_its_first_tokens_on_what_the_caller_lacks(built):
    kinds = {f"DecorationNumber{n}": requiring(**{f"f{n}": STRING}) for n in range(7)}
    note = {"properties": {"remark": STRING, "decor": {"oneOf": list(map(ref, kinds))}}}
    content = {"application/json": note, PARTS: {"allOf": [note, {"properties": {"photo": STRING}}]}}
    post = {"requestBody": {"content": {name: {"schema": each} for name, each in content.items()}}}
    guide = (
        "# Add a note\n\n`POST /notes`\n\n> [!NOTE]\n> Notes are public.\n\nPins a note. It stays.\n\n"
        "Notes are old.\n\n> [!WARNING]\n> It cannot be removed.\n"
    )
    result = built({"api.json": spec({"/notes": {"post": post}}, kinds), "notes.md": guide})
    assert result.lines("POST /notes")[1:] == [
        'Example: POST /notes {"remark":"<remark>"}',
        "Pins a note. It stays.",
        "Warning: It cannot be removed.",
        "- remark (body, string)",
        "- decor (body, DecorationNumber0 or 6 other types)",
        f"- or another body, as {PARTS}, with the same fields, and:",
        "  - photo (string)",
        "Note: Notes are public.",
        "Notes are old.",
        f"Type of decor: {' or '.join(kinds)}",
    ]


def test_a_webhooks_body_is_no_input(built):
    hook = {"fired": {"post": {"summary": "Fired", **body(requiring(at=STRING))}}}
    entry = built({"api.json": spec({}, webhooks=hook)})["POST fired"]
    assert (entry.pieces[-1].text, entry.pieces[-1].role) == ("- at (body, string, required)", Role.OPTIONAL)


def test_a_name_in_the_path_is_required_though_undeclared(built):
    lines = built({"api.json": spec({"/pots/{id}": {"get": {"summary": "Read"}}})}).lines()
    assert lines == ["Read", "- id (path, required)", "Example: GET /pots/<id>"]


def test_operations_that_share_a_schema_keep_their_own_additions(built):
    def upload(media_type):
        form = {"schema": ref("Form"), "encoding": {"file": {"contentType": media_type}}}
        return {"post": {"requestBody": {"content": {"multipart/form-data": form}}}}

    paths = {f"/{n}": upload(f"image/{n}") for n in range(20)}
    result = built({"api.json": spec(paths, {"Form": requiring(file=STRING)})})
    assert all(
        f"- file (body, string, required, holds image/{n})" in result.lines(f"POST /{n}") for n in range(20)
    )


def test_ways_to_authenticate_stay_apart_and_are_an_entry_too(built):
    flow = {"tokenUrl": "https://auth.example.com/token", "scopes": {"own": "All"}}
    schemes = {
        "key": {"type": "apiKey", "in": "query", "name": "kiln_key"},
        "oauth": {"type": "oauth2", "flows": {"clientCredentials": flow}},
    }
    security = [{"oauth": ["own"]}, {"oauth": ["view", "audit"], "key": []}]
    paths = {"/a": {"get": {"summary": "A"}, "put": {"summary": "B", "security": []}}}
    result = built({"api.json": spec(paths, components={"securitySchemes": schemes}, security=security)})
    bearer = "header `Authorization: Bearer <OAuth 2 token>`"
    assert result.lines("GET /a")[1:] == [
        f"Auth: {bearer}; or {bearer} and query parameter `kiln_key=<key>`",
        "Scopes: own; or view + audit",
    ]
    assert result.lines("PUT /a") == ["B", "Auth: none"]
    shared = result.lines("Servers and authentication")
    assert "OAuth 2 clientCredentials: token URL https://auth.example.com/token" in shared


def test_swagger_gives_its_server_media_type_and_form(built):
    file = {"name": "file", "in": "formData", "type": "file", "required": True}
    ids = {"name": "ids", "in": "query", "type": "array", "items": STRING, "collectionFormat": "pipes"}
    post = {"summary": "Send", "consumes": ["multipart/form-data"], "parameters": [file, ids]}
    swagger = {
        "swagger": "2.0",
        "host": "api.example.com",
        "basePath": "/v1",
        "paths": {"/a": {"post": post}},
    }
    assert built({"api.json": json.dumps(swagger)}).lines("POST /a") == [
        "Send",
        "- file (formData, binary string, required)",
        "Server: https://api.example.com/v1",
        "Content-Type: multipart/form-data",
        "Example: POST /a file=@<file>",
        "- ids (query, array of string, pipe-separated)",
    ]


def test_no_word_of_an_author_is_taken_for_a_label(built):
    operation = {"operationId": "clip", "summary": "Deleted items report on a video", "deprecated": True}
    tool = {
        "name": "clip",
        "description": "Reports.\n\nReturns: a link.",
        "inputSchema": requiring(id=STRING),
    }
    config = (
        '[[source]]\npath = "api.json"\nlink = "https://example.com/{summary_slug}"\n'
        '[[source]]\npath = "tools.json"\npairs_with = "api.json"'
    )
    files = {"api.json": spec({"/a": {"post": operation}}), "tools.json": json.dumps([tool])}
    result = built({**files, "docbudget.toml": config})
    assert result["POST /a"].url == "https://example.com/deleted-items-report-on-a-video"
    assert result["POST /a"].operation.risk == "write"
    assert {"- id (tool argument, string, required)", "Returns: a link."} <= set(result.lines())


def test_a_tool_that_is_only_not_read_only_is_destructive_and_a_partial_list_is_a_warning(built):
    tool = {"name": "clear", "inputSchema": {}, "annotations": {"readOnlyHint": False}}
    result = built({"tools.json": json.dumps({"result": {"tools": [tool], "nextCursor": "2"}})})
    assert result["clear"].operation.risk == "destructive"
    assert result.warnings[0].startswith("tools.json:1: this is one page of a longer list.")


def test_numbered_files_are_one_line_and_an_example_in_json_comes_before_the_other_types(built):
    note = {"properties": {"note": STRING}}
    files = {f"files[{n}]": {**STRING, "format": "binary"} for n in range(4)}
    content = {
        "application/json": {"schema": note},
        "application/x-www-form-urlencoded": {"schema": note},
        "multipart/form-data": {"schema": {"properties": note["properties"] | files}},
    }
    post = {"summary": "Send", "requestBody": {"required": True, "content": content}}
    assert built({"api.json": spec({"/a": {"post": post}})}).lines("POST /a")[1:] == [
        'Example: POST /a {"note":"<note>"}',
        "Content-Type: application/json or application/x-www-form-urlencoded",
        "- note (body, string)",
        "- or another body, as multipart/form-data, with the same fields, and:",
        "  - files[0] to files[3] (binary string)",
    ]


def test_unique_items_differ_though_their_pattern_allows_no_placeholder(built):
    ids = {"type": "array", "minItems": 2, "uniqueItems": True, "items": {**STRING, "pattern": "^[0-9]+$"}}
    post = {"requestBody": holding(requiring(ids=ids))}
    assert built({"api.json": spec({"/a": {"post": post}})})["POST /a"].operation.example == {
        "ids": ["0", "1"]
    }


def test_the_insides_of_many_variants_do_not_keep_the_example_out(built):
    inside = requiring(**{f"part{n}": STRING for n in range(8)})
    variants = [requiring(kind={"const": name}, **{name: inside}) for name in ("pot", "jug", "cup")]
    post = {"requestBody": holding({"oneOf": variants})}
    lines = built({"api.json": spec({"/a": {"post": post}})}).lines("POST /a")
    heads = [each.partition(" (")[0].partition(":")[0] for each in lines]
    assert heads.index("- cup") < heads.index("Example") < heads.index("- pot.part0")
    assert "- cup.part7 (body, string, required)" in lines
