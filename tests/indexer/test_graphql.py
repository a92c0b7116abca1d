"""A GraphQL schema's fields are operations."""

import json

import graphql
import pytest

from search import DocSearch
from search.errors import InputError

SCHEMA = """
type Query {
  "Reads one oven."
  oven(serial: ID!, unit: Unit! = CELSIUS): Oven
  ovens(first: Int, after: String): OvenConnection!
  roofHeat: Float @deprecated(reason: "Ask each zone.")
  find(by: Key!): Found
}
type Mutation {
  "Books the chamber."
  bookFiring(input: Booking!): BookingPayload
  ovenDelete(serial: ID!): Boolean
}
type Subscription { cooled: Oven }
type Oven { heat: Float, id: ID!, next: Oven, log(since: String!): [String!] }
type OvenConnection { nodes: [Oven] }
type BookingPayload { clientMutationId: String, oven: Oven, errors: [Refusal!]! }
type Refusal { code: BookingErrorCode!, message: String }
union Found = Oven | Refusal
input Key @oneOf { serial: ID, name: String }
input Booking { "The cone to reach." cone: Int!, air: Air, hold: Hold }
input Hold { minutes: Int!, then: Hold }
enum Air { "With air." OXIDATION REDUCTION }
enum Unit { CELSIUS KELVIN }
enum BookingErrorCode { "The chamber is taken." CHAMBER_BUSY }
"""


@pytest.fixture
def kiln(built):
    return built({"schema.graphql": SCHEMA})


def test_a_card_spells_out_inputs_then_gives_a_document_and_what_comes_back(kiln):
    assert kiln.lines("Mutation.bookFiring") == [
        "Books the chamber.",
        "- input (Booking!, required)",
        "- input.cone (Int!, required): The cone to reach.",
        "Example: mutation($input: Booking!) { bookFiring(input: $input) { oven { heat id } "
        'errors { code message } } } with variables {"input":{"cone":1}}',
        "Returns (BookingPayload): Fields: clientMutationId, oven, errors",
        "Arguments:",
        "- input.air (Air): One of: OXIDATION, REDUCTION.",
        "- input.hold (Hold)",
        "  - minutes (Int!, required)",
        "  - then (Hold)",
        "Errors: CHAMBER_BUSY",
    ]
    assert "- unit (Unit!, default CELSIUS): One of: CELSIUS, KELVIN." in kiln.lines("Query.oven")
    assert kiln.lines("Query.roofHeat")[-1] == "Deprecated: Ask each zone."
    assert "{ ovens(first: $first) { nodes { heat id } } }" in kiln.lines("Query.ovens")[1]
    risks = [
        kiln[each].operation.risk for each in ("Query.oven", "Mutation.bookFiring", "Mutation.ovenDelete")
    ]
    assert risks == ["read", "write", "destructive"]


def test_types_are_entries_and_an_enum_of_codes_gives_errors(kiln):
    assert "- log ([String!]): Arguments: `since: String!`." in kiln.lines("Oven")
    assert kiln.lines("Air") == ["Values:", "- OXIDATION: With air.", "- REDUCTION"]
    assert kiln.lines("Found")[0] == "One of: Oven, Refusal."
    assert kiln.lines("CHAMBER_BUSY")[::2] == ["The chamber is taken.", "Raised by: Mutation.bookFiring"]
    assert "Query" not in kiln.names("resource")


def test_an_introspection_result_gives_the_same_cards_and_is_a_copy(built, kiln):
    result = json.dumps({"data": graphql.introspection_from_schema(graphql.build_schema(SCHEMA))})
    assert sorted(built({"schema.json": result}).lines()) == sorted(kiln.lines())
    assert len(built({"schema.json": result, "schema.graphql": SCHEMA}).entries) == len(kiln.entries)


def test_a_schema_spans_files_and_client_queries_are_no_part_of_it(built):
    files = {
        "base.graphqls": "schema { query: Root } type Root { ping: Int } type Subscription { plan: ID }",
        "pots/pots.gql": "extend type Root { pot(at: Place!): Int }",
        "shared/place.graphql": "input Place { shelf: Int! }",
        "app/mine.graphql": "query Mine { ping }",
    }
    result = built(files)
    assert result.names("operation") == ["Query.ping", "Query.pot"]
    assert result["Query.pot"].url.endswith("/pots/pots.gql#pot")
    assert "- at.shelf (Int!, required)" in result.lines("Query.pot")
    assert list(result.report.passed_over.values()) == ["a client's queries, not a schema"]
    assert not result.warnings


def test_two_schemas_keep_their_own_types(built):
    def schema(name):
        return {f"{name}/q.graphql": f"type Query {{ {name}(at: Place!): Int }}"} | {
            f"{name}/types.graphql": f"input Place {{ {name}Shelf: Int! }}"
        }

    result = built(schema("north") | schema("south"))
    assert "- at.southShelf (Int!, required)" in result.lines("Query.south")
    assert "- at.northShelf (Int!, required)" in result.lines("Query.north")
    assert result.names("resource") == ["Place", "Place"]


def test_faults_have_their_file_and_line(built):
    with pytest.raises(InputError, match=r"b\.graphql:2: not valid GraphQL: Expected ':'"):
        built({"a.graphql": "type Query { a: Int }", "b.graphql": "type Pot {\n  size Int\n}"})
    with pytest.raises(InputError, match=r"a\.json:1: not a whole introspection result"):
        built({"a.json": '{"__schema": {"queryType": {"name": "Query"}, "types": []}}'})
    result = built({"a.graphql": "type Query {\n  a: Pot\n}", "mine.graphql": "query {"})
    assert [each.partition(": ")[0] for each in result.warnings] == ["a.graphql:2", "mine.graphql:1"]


def test_inputs_that_all_hold_each_other_stay_in_proportion(built):
    fields = " ".join(f"f{n}: F{n}" for n in range(30))
    types = "".join(f"input F{n} {{ {fields} }}\n" for n in range(30))
    result = built({"a.graphql": f"type Query {{ pots(where: F0, last: Int): Int }} {types}"})
    lines = result.lines("Query.pots")
    assert len(lines) < 40 and lines.index("- last (Int)") < lines.index("- where (F0)")


def test_a_link_template_and_a_guide_give_the_link(built):
    config = '[[source]]\npath = "."\nbase_url = "https://example.com/"\nlink = "api/{method}/{name_slug}"'
    guide = "# Ovens\n\n## `bookFiring` mutation\n\nBook a day ahead.\n\n## oven\n\nAn oven is a kiln.\n"
    result = built({"schema.graphql": SCHEMA, "docbudget.toml": config, "ovens.md": guide})
    assert result["Query.oven"].url == "https://example.com/api/query/oven"
    assert result["Mutation.bookFiring"].url == "https://example.com/ovens.md#bookfiring-mutation"
    assert {"Book a day ahead.", "Books the chamber."} <= set(result.lines("Mutation.bookFiring"))
    assert result["oven"].kind == "resource"


def test_inaccessible_fields_and_their_types_are_only_for_the_internal_audience(built):
    schema = """
    type Query { pot(secretKey: ID @inaccessible): Pot, secretSmash(plan: SecretPlan): Pot @internal }
    type Pot { size: Size, secretCost: SecretCost @inaccessible }
    enum Size { SMALL SECRET @inaccessible }
    input SecretPlan { size: Size }
    type SecretCost { root: Query }
    """
    public, inside = built({"a.graphql": schema}), built({"a.graphql": schema}, audience=["internal"])
    assert [each.name for each in public.entries] == ["Query.pot", "Pot", "Size"]
    assert "secret" not in str([(each.pieces, each.operation) for each in public.entries]).lower()
    assert {"Query.secretSmash", "SecretPlan", "SecretCost"} <= {each.name for each in inside.entries}


STUDIO = """
type Query { studio(name: String!): Studio, mine: Studio, clock: Int }
type Mutation { retireKilnShelf(input: Retirement!): RetireKilnShelfPayload, sweepStudios: Int }
input Retirement { clientMutationId: String, id: ID!, reason: String }
type RetireKilnShelfPayload { actor: Studio, kilnShelf: KilnShelf }
type KilnShelf { id: ID! }
type Studio {
  id: ID!
  "Its shelves."
  shelves(first: Int, "Only those so wide." width: Int, wear: Wear!): [KilnShelf!]
  neighbours(first: Int, after: String): [Studio]
}
enum Wear { NEW CRACKED }
"""


def test_a_field_with_arguments_of_its_own_is_an_entry(built):
    studio = built({"a.graphql": STUDIO})
    assert studio.lines("Studio.shelves") == [
        "Its shelves.",
        "Returns [KilnShelf!]. Select it within Query.studio or Query.mine.",
        "Arguments:",
        "- wear (Wear!, required): One of: NEW, CRACKED.",
        "- width (Int): Only those so wide.",
        "- first (Int)",
    ]
    assert "Studio.neighbours" not in studio.names("resource")


def test_a_plain_field_is_shown_by_its_name_however_far_down_its_type(index_of):
    fields = "".join(f'"Counts the pots of firing {n}." firing{n}Count: Int\n' for n in range(60))
    docs = DocSearch.open(index_of({"a.graphql": f"type Query {{ kiln: Kiln }}\ntype Kiln {{ {fields} }}"}))
    assert "firing47Count" in docs.search("Kiln.firing47Count", 150).text


def test_a_mutation_selects_what_it_changed_and_its_tool_takes_optional_inputs(built):
    studio = built({"a.graphql": STUDIO})
    assert "(input: $input) { kilnShelf { id } }" in str(studio.lines("Mutation.retireKilnShelf"))
    wrapped = studio["Mutation.retireKilnShelf"].operation.input_schema["properties"]["input"]
    assert (list(wrapped["properties"]), wrapped["required"]) == (
        ["id", "reason", "clientMutationId"],
        ["id"],
    )


def test_a_domain_is_the_type_that_a_field_names_or_returns(built):
    operations = [each.operation for each in built({"a.graphql": STUDIO}).entries if each.operation]
    assert [each.domain for each in operations] == ["studio", "studio", "clock", "kiln-shelf", "studio"]
