"""Each rpc of a `.proto` file is an operation."""

import pytest

from search.errors import InputError
from search.index.snapshot import Snapshot
from tests.support import build_index, write_files

SERVICE = """
syntax = "proto3";
package kiln.v1;
import "google/api/annotations.proto";
import "kiln/v1/messages.proto";

service Ovens {
  // ---- Firing ----

  // Lights the [burner][kiln.v1.Burner].
  // (-- api-linter: core::0131=disabled --)
  rpc Ignite(IgniteRequest) // A comment may stand anywhere.
      returns (State) {
    option (google.api.http) = {
      // Even here.
      post: "/v1/{oven=studios/*/ovens/*}:ignite" body: "*"
      additional_bindings { put: "/v1/lit/{oven}" }
    };
  }
  rpc Watch(google.protobuf.Empty) returns (stream State); // Follows the heat.
  /** Takes logs. */
  rpc DeleteLogs(stream State) returns (State) { option deprecated = true; }
}
"""
MESSAGES = """
syntax = "proto3";
package kiln.v1;
import "google/protobuf/duration.proto";

message IgniteRequest {
  string oven = 1;
  // Sparks to try.
  int32 sparks = 0x2 [
    // Not zero.
    (buf.validate.field) = {required: true, int32: {gte: 2}}
  ];
  oneof fuel {
    option (validate.required) = true;
    Gas gas = 3;
    bool mains = 4;
  }
  map<string, State> zones = 5;
  google.protobuf.Duration soak = 6; // How long to hold.
  string serial = 7 [(google.api.field_behavior) = OUTPUT_ONLY];
  enum Gas { GAS_UNSPECIFIED = 0; PROPANE = 1; }
}
message State { ErrorCode error = 1; }
enum ErrorCode {
  OK = 0;
  NO_FLAME = 4001; // The burner did not catch.
}
"""
FILES = {"proto/kiln/v1/service.proto": SERVICE, "proto/kiln/v1/messages.proto": MESSAGES}


@pytest.fixture
def kiln(built):
    return built(FILES)


def test_a_card_gives_the_request_across_imports_then_the_route_and_an_example(kiln):
    assert kiln.lines("Ovens.Ignite") == [
        "Lights the burner.",
        "- sparks (int32, required, min 2): Sparks to try.",
        "- gas (IgniteRequest.Gas, oneof fuel, send exactly one): One of: GAS_UNSPECIFIED, PROPANE.",
        "- mains (bool, oneof fuel, send exactly one)",
        "gRPC: kiln.v1.Ovens/Ignite",
        "HTTP: POST /v1/{oven=studios/*/ovens/*}:ignite (the other fields are the body)",
        'Example: {"sparks":2,"oven":"studios/<studios_id>/ovens/<ovens_id>","gas":"PROPANE"}',
        "Request (IgniteRequest)",
        "- oven (string)",
        "- zones (map<string, State>)",
        "  - error (ErrorCode): One of: OK, NO_FLAME.",
        "- soak (Duration): How long to hold.",
        "Also HTTP: PUT /v1/lit/{oven}",
        "Returns (State): Fields: error",
        "Errors: NO_FLAME",
    ]
    assert not kiln.warnings


def test_streams_deprecation_and_error_codes(kiln):
    watch, logs = kiln.lines("Ovens.Watch"), kiln.lines("Ovens.DeleteLogs")
    assert watch[0] == "Follows the heat." and "Server streaming" in watch[1]
    assert logs[0] == "Deprecated. Takes logs." and "Client streaming" in logs[1]
    assert kiln["Ovens.DeleteLogs"].operation.risk == "destructive"
    assert kiln.names("error") == ["NO_FLAME"] and kiln["NO_FLAME"].aliases == ["4001"]


def test_every_name_and_route_finds_an_rpc(kiln):
    snapshot = Snapshot.open(kiln.index)
    names = snapshot.names
    found = [names.named(each) for each in ("Ignite", "Ovens.Ignite", "/kiln.v1.Ovens/Ignite")]
    found += [names.routed("POST", "/v1/studios/a/ovens/b:ignite"), names.routed("PUT", "/v1/lit/b")]
    assert [[snapshot.head(each).name for each in one] for one in found] == [["Ovens.Ignite"]] * 5


def test_vendored_protos_give_only_the_fields_that_are_imported(built):
    result = built(
        {
            "a.proto": 'import "clay/mix.proto"; service A { rpc Do(clay.Mix) returns (clay.Mix); }',
            "third_party/clays/clay/mix.proto": "package clay; message Mix { required int32 grog = 1; }"
            "service Clays { rpc Wedge(Mix) returns (Mix); }",
            "health.proto": "package grpc.health.v1; message M {}"
            "service Health { rpc Check(M) returns (M); }",
            "pyproject.toml": "",
        }
    )
    assert [each.name for each in result.entries] == ["A.Do"]
    assert "- grog (int32, required)" in result.lines()


def test_one_named_file_reads_its_imports_and_a_changed_import_is_read_again(tmp_path):
    def card():
        build_index(tmp_path / "index", tmp_path / "proto/kiln/v1/service.proto")
        return str([each.pieces for each in Snapshot.open(tmp_path / "index").all_entries()])

    write_files(tmp_path, FILES)
    assert "Sparks to try" in card()
    write_files(tmp_path, {"proto/kiln/v1/messages.proto": MESSAGES.replace("Sparks", "Clicks")})
    assert "Clicks to try" in card()


def test_a_missing_import_is_a_warning_and_a_broken_service_a_failure(built):
    result = built({"service.proto": SERVICE})
    assert len(result.names("operation")) == 3
    assert result.warnings[0].startswith("service.proto:12: the type IgniteRequest was not found")
    assert "kiln/v1/messages.proto" in result.warnings[0]
    with pytest.raises(InputError, match=r"a\.proto:2: not valid protobuf: .*'returns'"):
        built({"a.proto": "service A {\n  rpc Do returns (B);\n}"})


def test_a_guide_joins_by_route_or_by_name(built):
    guide = "# Ovens\n\n## Light it\n\n`POST /v1/studios/{a}/ovens/{b}:ignite`\n\nStand back.\n\n"
    guide += "## Watch\n\nIt never ends.\n"
    result = built({**FILES, "ovens.md": guide})
    assert result["Ovens.Ignite"].url.endswith("ovens.md#light-it")
    assert result["Ovens.Watch"].url.endswith("ovens.md#watch")
    assert "Stand back." in result.lines("Ovens.Ignite")


def test_internal_methods_fields_and_their_types_are_only_for_that_audience(built):
    mark = '(google.api.{}_visibility).restriction = "INTERNAL"'
    files = {
        "a.proto": 'import "b.proto"; service A { rpc Do(Pot) returns (Pot); '
        f"rpc Smash(SecretPlan) returns (Pot) {{ option {mark.format('method')}; }} }}",
        "b.proto": f"message Pot {{ int32 size = 1; SecretCost secret = 2 [{mark.format('field')}]; }}"
        "message SecretPlan {} message SecretCost {}",
    }
    public, inside = built(files), built(files, audience=["internal"])
    assert [each.name for each in public.entries] == ["A.Do", "Pot"]
    assert "secret" not in str([(each.pieces, each.operation) for each in public.entries]).lower()
    assert [each.name for each in inside.entries] == ["A.Do", "A.Smash", "Pot", "SecretPlan", "SecretCost"]


RULES = r"""
service Pots { rpc Throw(Pot) returns (Pot); }
enum Clay { CLAY_UNSPECIFIED = 0; STONEWARE = 1; }
message Pot {
  string code = 1 [(buf.validate.field).string = {pattern: "^\\d{2}$"}];
  Clay clay = 2 [(validate.rules).enum = {defined_only: true, not_in: [0]}];
  repeated string glazes = 3 [(buf.validate.field).repeated.min_items = 1];
  int32 grams = 4 [(buf.validate.field).int32.gt = 0];
  // Optional. Scratched in.
  string mark = 5 [(buf.validate.field).string.pattern = "^[a-z]*$"];
  int32 handles = 6 [(buf.validate.field).int32.gte = 0];
  optional string lid = 7 [(buf.validate.field).string.min_len = 1];
  string owner = 8 [(buf.validate.field) = {ignore: IGNORE_IF_ZERO_VALUE, string: {email: true}}];
  string shop = 9 [(validate.rules).string = {uri: true, ignore_empty: true}];
  google.protobuf.StringValue note = 10 [(buf.validate.field).string.min_len = 1];
  repeated string tags = 11 [(buf.validate.field).repeated.items.string.min_len = 1];
}
"""


def test_a_field_is_required_when_its_validator_refuses_the_empty_value(built):
    pots = built({"a.proto": f'syntax = "proto3";{RULES}'})
    operation = pots["Pots.Throw"].operation
    assert operation.input_schema["required"] == ["code", "clay", "glazes", "grams"]
    assert operation.example == {"code": "00", "clay": "STONEWARE", "glazes": ["<glazes>"], "grams": 1}
    assert "- mark (string, pattern `^[a-z]*$`): Scratched in." in pots.lines("Pots.Throw")
    # In an edition, a field that is left out is known to be, and is not checked.
    edition = built({"a.proto": f'edition = "2023";{RULES}'})
    assert edition["Pots.Throw"].operation.input_schema["required"] == []


def test_services_of_one_package_are_named_entries_and_no_pages_of_one_title(built):
    def service(name):
        return "package kiln; message XM {}\n// Of X.\nservice X { rpc Do(XM) returns (XM); }".replace(
            "X", name
        )

    snapshot = Snapshot.open(built({"a.proto": service("Pots"), "b.proto": service("Ovens")}).index)
    assert [snapshot.head(each).name for each in snapshot.names.named("kiln.Ovens")] == ["Ovens"]
    assert not snapshot.qualifiers
