"""Nothing restricted is in an index, unless it is built for an audience that may read it."""

import json

import pytest
import yaml

from indexer.building.summary import summary_lines
from search.errors import InputError
from tests.support import BASE_URL, build_index, run, write_files

OPEN = "The kiln is ready."
SECRET = "Zanzibar pays half."
FERN = {"fern/fern.config.json": "{}"}


def mintlify(page, **others):
    return {"docs.json": '{"navigation": {"pages": ["a", "b"]}}', "a.mdx": page, **others}


def fern(page, *items):
    navigation = [{"page": "A", "path": "a.mdx"}, *items]
    return {**FERN, "fern/docs.yml": yaml.dump({"navigation": navigation}), "fern/a.mdx": page}


def gitbook(page, **others):
    summary = "* [A](README.md)\n* [B](b.md)\n  * [C](c.md)\n"
    return {
        ".gitbook.yaml": "",
        "SUMMARY.md": summary,
        "README.md": page,
        "b.md": OPEN,
        "c.md": OPEN,
        **others,
    }


def text_of(result):
    return " ".join(piece.text for entry in result.entries for piece in entry.pieces)


RESTRICTED = {
    "groups": mintlify(OPEN, **{"b.mdx": f"---\ngroups: [staff, partners]\n---\n{SECRET}"}),
    "one group": mintlify(OPEN, **{"b.mdx": f"---\ngroups: partners\n---\n{SECRET}"}),
    "invalid front matter": mintlify(
        OPEN, **{"b.mdx": f"---\ntitle: Deals: all\ngroups:\n- partners\n---\n{SECRET}"}
    ),
    "invalid config": {
        **mintlify(OPEN, **{"b.mdx": f"---\ngroups: partners\n---\n{SECRET}"}),
        "docs.json": '{"navigation": {"pages": ["a" "b"]}',
    },
    "visibility": mintlify(
        f'<Visibility for={{{{ groups: ["partners"] }}}}>\n{SECRET}\n</Visibility>\n\n{OPEN}'
    ),
    "signed in": mintlify(f'{OPEN} <Visibility for="signed-in">{SECRET}</Visibility>'),
    "expression": mintlify(
        f"{{user.groups?.includes('partners') && (\n<Note>\n{SECRET}\n</Note>\n)}}\n\n{OPEN}"
    ),
    "section": {
        **fern(OPEN, {"section": "S", "viewers": "partners", "contents": [{"page": "B", "path": "b.mdx"}]}),
        "fern/b.mdx": SECRET,
    },
    "folder": {**fern(OPEN, {"folder": "more", "viewers": ["partners"]}), "fern/more/deep/b.mdx": SECRET},
    "block": fern(f'<If roles={{["partners"]}}>\n<If products={{["a"]}}>A.</If>\n{SECRET}\n</If>\n\n{OPEN}'),
    "cell": fern(f'| A |\n|-|\n| {OPEN} <If roles={{["partners"]}}>{SECRET}</If> |'),
    "never closed": fern(f'{OPEN}\n\n- <If\n    roles={{["partners"]}}\n  >\n\n## More\n\n{SECRET}'),
    "in a snippet": {
        **fern(f'<Markdown src="/snippets/s.mdx" />\n\n{OPEN}'),
        "fern/snippets/s.mdx": f'<If roles={{["partners"]}}>\n{SECRET}\n</If>',
    },
    "claim": gitbook(f'{{% if visitor.claims.role === "partners" %}}\n{SECRET}\n{{% endif %}}\n\n{OPEN}'),
    "parent": gitbook(OPEN, **{"b.md": "---\nif: visitor.claims.partners\n---\nB.", "c.md": SECRET}),
}


@pytest.mark.parametrize("files", RESTRICTED.values(), ids=RESTRICTED)
def test_only_its_audience_reads_what_is_restricted(read, files):
    public, partners = text_of(read(files)), text_of(read(files, audience=("partners",)))
    assert (OPEN in public, SECRET in public) == (True, False)
    assert (OPEN in partners, SECRET in partners) == (True, True)
    assert "<If" not in partners and "{" not in partners


@pytest.mark.parametrize(
    "files",
    [
        {**fern(OPEN), "fern/docs.yml": "navigation:\n- page: A: b\n  path: a.mdx\n  viewers: [staff]"},
        {"_config.yml": "title: A: b\ndefaults: [{values: {published: false}}]", "a.md": SECRET},
    ],
)
def test_an_invalid_config_that_restricts_pages_fails_the_build(read, files):
    with pytest.raises(InputError, match=r"not valid YAML.*may restrict"):
        read(files)


def test_restrictions_add_up(read):
    inner = {"page": "B", "path": "b.mdx", "viewers": ["staff"]}
    files = {
        **fern(OPEN, {"section": "S", "viewers": ["partners"], "contents": [inner]}),
        "fern/b.mdx": SECRET,
    }
    assert SECRET not in text_of(read(files, audience=("staff",)))
    assert SECRET in text_of(read(files, audience=("staff", "partners")))


def test_a_sample_of_a_restricted_block_is_text(read):
    page = f'```mdx\n<If roles={{["a"]}}>\n```\n\nWrite `<If roles={{["a"]}}>`. {OPEN}'
    assert text_of(read(fern(page))).count("<If") == 2


def test_a_block_for_outsiders_is_left_out_for_members(read):
    files = fern(f'{OPEN}\n\n<If not roles={{["partners"]}}>\nApply today.\n</If>')
    assert "Apply" in text_of(read(files))
    assert "Apply" not in text_of(read(files, audience=("partners",)))


def spec(mark="x-internal"):
    def answering(name):
        schema = {"$ref": f"#/components/schemas/{name}"}
        return {"200": {"description": "Done", "content": {"application/json": {"schema": schema}}}}

    parameters = [{"name": "zanzibar_debug", "in": "query", mark: True}]
    properties = {"id": {"type": "string"}, "zanzibar_cost": {"type": "number", mark: True}}
    office = {"tags": ["office"], "security": [{"staff": []}]}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Kiln", "version": "1"},
        "tags": [{"name": "office", "description": SECRET}],
        "paths": {
            "/pots": {"get": {"summary": "List", "parameters": parameters, "responses": answering("Pot")}},
            "/zanzibar": {"post": {**office, mark: True, "responses": answering("Zanzibar")}},
        },
        "components": {
            "securitySchemes": {"staff": {"type": "apiKey", "in": "header", "name": "X-Zanzibar"}},
            "schemas": {
                "Pot": {"type": "object", "required": list(properties), "properties": properties},
                "Zanzibar": {"properties": {"pot": {"$ref": "#/components/schemas/Pot"}}},
                "Unused": {"type": "string"},
            },
        },
    }


@pytest.mark.parametrize("mark", ["x-internal", "x-fern-ignore", "x-excluded"])
def test_no_file_of_the_index_has_a_word_of_an_internal_operation(built, mark):
    result = built({"openapi.json": json.dumps(spec(mark))})
    assert [each.name for each in result.entries] == ["GET /pots", "Pot", "Unused"]
    stored = [path for path in result.index.rglob("*") if path.is_file()]
    assert [path.name for path in stored if b"zanzibar" in path.read_bytes().lower()] == []
    assert summary_lines([], {}, result.report.restricted) == [
        "Restricted, and left out: 1 operation. --audience adds those of: internal."
    ]


@pytest.mark.parametrize("names", [["list_pots", "zanzibar_deal"], ["zanzibar_deal"]])
def test_the_tool_that_is_paired_with_an_internal_operation_stays_out_too(built, names):
    paths = {f"/{each}": {"get": {"operationId": each, "x-internal": "deal" in each}} for each in names}
    tools = [{"name": each, "inputSchema": {"type": "object"}} for each in (*names, "ping_kiln")]
    result = built(
        {
            "openapi.json": json.dumps({"openapi": "3.1.0", "info": {}, "paths": paths}),
            "tools/mcp-tools.json": json.dumps({"tools": tools}),
            "docbudget.toml": '[[source]]\npath = "."\nexclude = ["tools/"]\n'
            '[[source]]\npath = "tools"\npairs_with = "openapi.json"',
        }
    )
    assert result.names("operation") == [*(f"GET /{each}" for each in names[:-1]), "ping_kiln"]


def test_an_internal_operations_tool_stays_out_of_every_paired_catalogue(built):
    paths = {"/deal": {"get": {"operationId": "zanzibar_deal", "x-internal": True}}}
    tools = [{"name": each, "inputSchema": {"type": "object"}} for each in ("zanzibar_deal", "ping_kiln")]
    result = built(
        {
            "openapi.json": json.dumps({"openapi": "3.1.0", "info": {}, "paths": paths}),
            **{f"tools/{each}/mcp-tools.json": json.dumps({"tools": tools}) for each in "ab"},
            "docbudget.toml": '[[source]]\npath = "."\nexclude = ["tools/"]\n'
            '[[source]]\npath = "tools"\npairs_with = "openapi.json"',
        }
    )
    assert set(result.names("operation")) == {"ping_kiln"}


def test_the_internal_audience_keeps_them(built):
    config = 'audience = "internal"\n[[source]]\npath = "openapi.json"'
    result = built({"openapi.json": json.dumps(spec()), "docbudget.toml": config})
    assert result.names("operation") == ["GET /pots", "POST /zanzibar"]
    assert "zanzibar_cost" in " ".join(result.lines("Pot"))


@pytest.mark.parametrize(
    "files",
    [
        {
            **fern(OPEN, {"api": "API"}),
            "fern/generators.yml": "api: {specs: [{openapi: ../openapi.json, overrides: more.yml}]}",
            "fern/more.yml": "paths: {/zanzibar: {post: {x-fern-ignore: true}}}",
        },
        {
            **fern(OPEN, {"api": "API", "layout": [{"endpoint": "POST /zanzibar", "viewers": ["staff"]}]}),
            "fern/generators.yml": "api: ../openapi.json",
        },
        mintlify(OPEN, **{"b.mdx": "---\nopenapi: openapi.json POST /zanzibar\ngroups: [staff]\n---\n"}),
    ],
)
def test_a_site_restricts_an_operation_that_its_spec_does_not(read, files):
    result = read({**files, "openapi.json": json.dumps(spec("x-note"))})
    assert [each.name for each in result.entries if each.operation] == ["GET /pots"]


EVENTS = {
    "asyncapi": "3.0.0",
    "info": {"title": "Events", "description": SECRET},
    "channels": {"deals": {"address": "/zanzibar"}},
    "operations": {"dealt": {"action": "send", "channel": {"$ref": "#/channels/deals"}}},
}
OTHER_SPECS = {
    "{asyncapi: ../events.json}": {"events.json": json.dumps(EVENTS)},
    "{graphql: ../a.graphql}": {"a.graphql": "type Query { deal: Zanzibar }\ntype Zanzibar { id: ID }"},
    "{proto: {root: ../protos}}": {
        "protos/a/b.proto": 'syntax = "proto3";\nmessage Zanzibar { int32 a = 1; }'
    },
}


@pytest.mark.parametrize(
    "files",
    [
        *(
            {
                **fern(OPEN, {"api": "API", "viewers": ["staff"]}),
                "fern/generators.yml": f"api: {{specs: [{listed}]}}",
                **specs,
            }
            for listed, specs in OTHER_SPECS.items()
        ),
        {
            **mintlify(OPEN, **{"b.mdx": "---\nasyncapi: events.json deals\ngroups: [staff]\n---\n"}),
            "events.json": json.dumps(EVENTS),
        },
    ],
)
def test_a_site_restricts_a_spec_of_any_format(read, files):
    assert [each.file[-5:] for each in read(files).entries] == ["a.mdx"]
    assert "zanzibar" in repr(read(files, audience=("staff",)).entries).lower()


def test_a_rebuild_counts_again_and_reuses_nothing_of_another_audience(tmp_path):
    source, index = write_files(tmp_path / "source", RESTRICTED["block"]), tmp_path / "index"
    assert not build_index(index, source, base_url=BASE_URL, audience=("partners",)).restricted.counts
    for _ in range(2):
        assert build_index(index, source, base_url=BASE_URL).restricted.counts == {"block": 1}


def test_the_flag_can_be_repeated(tmp_path):
    write_files(tmp_path, RESTRICTED["groups"])
    done = run("indexer", "build", ".", "--audience", "partners", "--audience", "x", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["files"] == 2
