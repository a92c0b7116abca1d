"""GraphQL, gRPC and AsyncAPI through the tools, with each format's own library as the judge."""

import pytest

from bench.calls.judge import judge
from tests.support import write_files
from tests.tools.support import call, engine_of

GRAPHQL = """
type Query { "Reads one." oven(serial: ID!): Oven, "Reads the oven of each oven." ovens(first: Int): [Oven] }
type Mutation { bookFiring(input: Booking!): Oven }
type Oven { serial: ID! }
input Booking { cone: Int!, air: Air! }
enum Air { OXIDATION }
enum OvenError { oven }
"""
PROTO = """
syntax = "proto3";
package kiln;
import "google/api/field_behavior.proto";
import "google/protobuf/timestamp.proto";
service Ovens { rpc Ignite(Spark) returns (Spark); }
message Spark {
  bytes key = 1 [(google.api.field_behavior) = REQUIRED];
  google.protobuf.Timestamp at = 2 [(google.api.field_behavior) = REQUIRED];
}
"""
EVENTS = """
asyncapi: 2.6.0
info: {title: Kiln, version: "1"}
channels:
  /heat: {publish: {message: {payload: {required: [celsius], properties: {celsius: {type: integer}}}}}}
  /ovens/{serial}/door: {subscribe: {operationId: watchDoor}}
  /ovens/{serial}/{part}: {subscribe: {operationId: watchPart}}
  kiln.{serial}.lit: {subscribe: {operationId: watchFlame}}
"""
FILES = {"schema.graphql": GRAPHQL, "protos/ovens.proto": PROTO, "events.yaml": EVENTS}
SPECS = ["schema.graphql", "protos", "events.yaml"]


@pytest.fixture(scope="module")
def kiln(index_of):
    return engine_of(index_of(FILES))


@pytest.mark.parametrize("spec", SPECS)
def test_each_operation_comes_first_by_its_name_and_its_example_is_valid(kiln, tmp_path, spec):
    tally = judge(write_files(tmp_path, FILES) / spec, kiln)
    assert tally.remaining == [] and set(tally.passed) == {"first", "required", "example"}


@pytest.mark.parametrize("spec", SPECS)
def test_that_check_fails_when_the_api_asks_for_something_else(kiln, tmp_path, spec):
    def changed(text):
        return text.replace("cone: Int", "cone: Air").replace("bytes", "bool").replace("integer", "string")

    tally = judge(write_files(tmp_path, {name: changed(text) for name, text in FILES.items()}) / spec, kiln)
    assert [each.split(": ")[1] for each in tally.remaining] == ["example"]


def test_the_discovery_tools_know_them(kiln):
    assert call(kiln, "search_api", query="book a firing").text.startswith("Mutation.bookFiring [write]")
    assert call(kiln, "describe_api", name="/kiln.Ovens/Ignite").text.startswith("## Ovens.Ignite")
    assert call(kiln, "describe_api", path="/heat").text.startswith("## publish /heat")
    example = '{"name":"bookFiring","arguments":{"input":{"cone":1,"air":"OXIDATION"}}}'
    assert f"Example call: {example}" in call(kiln, "toolset_read", domain="book").text


@pytest.mark.parametrize(
    ("asked", "title"),
    [
        ("/ovens/7/door", "watchDoor"),
        ("/ovens/7/vent", "watchPart"),
        ("kiln.a7.lit", "watchFlame"),
        ("what comes on `kiln.a7.lit`?", "watchFlame"),
        ("Booking.cone", "GraphQL › Booking"),
        ("Air.OXIDATION", "GraphQL › Air"),
        ("Spark.key", "kiln › Spark"),
    ],
)
def test_a_filled_channel_and_a_field_of_a_type_are_found(kiln, asked, title):
    assert call(kiln, "documentation_search", query=asked).text.startswith(f"## {title}\n")


@pytest.mark.parametrize("asked", ["kiln.a7.doused", "Booking.weather"])
def test_a_channel_or_a_field_that_does_not_exist_is_not(kiln, asked):
    assert call(kiln, "documentation_search", query=asked).text.startswith(f"Not found: {asked}")


def test_describe_api_tells_a_type_from_a_field_by_case_and_takes_a_filled_channel(kiln):
    texts = (call(kiln, "describe_api", name=each).text for each in ("Oven", "oven", "/ovens/7/door"))
    assert [each.partition("\n")[0] for each in texts] == [
        "## GraphQL › Oven",
        "## Query.oven",
        "## watchDoor",
    ]
