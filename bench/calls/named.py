"""What GraphQL, protobuf and AsyncAPI ask of each call, by the word of their own libraries."""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import graphql
from google.api import field_behavior_pb2
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory

from bench.calls.specs import Place, root_of
from indexer.data.values import as_list, as_map

_BORROWED = ("google/api/", "google/iam/", "google/longrunning/", "google/protobuf/", "grpc/")


class NamedCall(NamedTuple):
    title: str
    required: list[str]
    # What is wrong with an example, or nothing. None where there is nothing to send.
    fault: Callable[[str], str] | None
    # Each name that must find it, and the titles of all that have that name.
    names: dict[str, list[str]]


def named_calls(spec: Path) -> list[NamedCall] | None:
    """None for an OpenAPI spec or a tool catalogue."""
    if spec.is_dir():
        return _with_namesakes(list(_rpcs(spec)))
    if spec.suffix in (".graphql", ".graphqls", ".gql"):
        return _with_namesakes(
            list(_fields(graphql.build_schema(spec.read_text("utf-8"), assume_valid=True)))
        )
    root = root_of(spec)
    if "__schema" in (result := as_map(root.get("data") or root.value)):
        return _with_namesakes(list(_fields(graphql.build_client_schema(result, assume_valid=True))))
    return list(_exchanges(root)) if root.get("asyncapi") else None


def _with_namesakes(calls: list[NamedCall]) -> list[NamedCall]:
    """`Query.oven` is also asked for as `oven`, which `Subscription.oven` may answer."""
    titles = defaultdict(list)
    for each in calls:
        titles[each.title.rpartition(".")[2]].append(each.title)
    for each in calls:
        short = each.title.rpartition(".")[2]
        each.names.update({each.title: [each.title], short: titles[short]})
    return calls


def _fields(schema: graphql.GraphQLSchema) -> Iterator[NamedCall]:
    roots = {
        "Query": schema.query_type,
        "Mutation": schema.mutation_type,
        "Subscription": schema.subscription_type,
    }
    for kind, root in roots.items():
        for name, field in root.fields.items() if root else ():
            required = [key for key, each in field.args.items() if graphql.is_required_argument(each)]
            if not name.startswith("_"):
                yield NamedCall(f"{kind}.{name}", required, partial(_document_fault, schema, name), {})


def _document_fault(schema: graphql.GraphQLSchema, name: str, example: str) -> str:
    text, _, variables = example.partition(" with variables ")
    try:
        document = graphql.parse(text)
    except graphql.GraphQLError as error:
        return error.message
    operation = document.definitions[0]
    if operation.selection_set.selections[0].name.value != name:
        return "it calls another field"
    values = partial(graphql.get_variable_values, schema, operation.variable_definitions or ())
    errors = graphql.validate(schema, document) or values(json.loads(variables or "{}"))
    return errors[0].message if isinstance(errors, list) else ""


def _rpcs(folder: Path) -> Iterator[NamedCall]:
    """`folder` is the root of the protos' imports."""
    names = sorted(each.relative_to(folder).as_posix() for each in folder.rglob("*.proto"))
    own = [each for each in names if not each.startswith(_BORROWED)]
    pool = descriptor_pool.DescriptorPool()
    for each in _compiled(folder, own).file:
        pool.Add(each)
    for service in (each for name in own for each in pool.FindFileByName(name).services_by_name.values()):
        for method in service.methods:
            required = [each.name for each in method.input_type.fields if _is_required(each)]
            fault = partial(_request_fault, message_factory.GetMessageClass(method.input_type), required)
            yield NamedCall(f"{service.name}.{method.name}", required, fault, {})


def _compiled(folder: Path, names: list[str]) -> Any:
    common = Path(field_behavior_pb2.__file__).parents[2]
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "descriptors"
        options = [f"-I{folder}", f"-I{common}", "--include_imports", f"-o{out}"]
        done = subprocess.run(
            [sys.executable, "-m", "grpc_tools.protoc", *options, *names], capture_output=True
        )
        if done.returncode:
            raise SystemExit(done.stderr.decode())
        return descriptor_pb2.FileDescriptorSet.FromString(out.read_bytes())


def _is_required(field: Any) -> bool:
    behaviours = field.GetOptions().Extensions[field_behavior_pb2.field_behavior]
    return field.is_required or (field_behavior_pb2.REQUIRED in behaviours and not field.containing_oneof)


def _request_fault(message_type: Any, required: list[str], example: str) -> str:
    try:
        message = json_format.Parse(example, message_type())
    except json_format.ParseError as error:
        return str(error)
    missing = [
        *message.FindInitializationErrors(),
        *(each for each in required if each not in json.loads(example)),
    ]
    return f"it lacks {missing[0]}" if missing else ""


def _exchanges(root: Place) -> Iterator[NamedCall]:
    for name in as_map(root.get("operations")):
        operation = root.at("operations").at(name)
        yield _exchange(name, operation.each("messages") or operation.at("channel").each("messages"))
    for address in as_map(root.get("channels")):
        for action in ("publish", "subscribe"):
            operation = root.at("channels").at(address).at(action)
            if operation.value is not None:
                message = operation.at("message")
                name = operation.get("operationId") or f"{action} {address}"
                yield _exchange(name, message.each("oneOf") or [message])


def _exchange(name: str, messages: list[Place]) -> NamedCall:
    payloads = [each.at("payload") for each in messages if each.get("payload")]
    payloads = [each.at("schema") if each.get("schemaFormat") else each for each in payloads]
    # A remote schema is read by neither side.
    payloads = [each for each in payloads if each.value]
    required = as_list(payloads[0].get("required")) if len(payloads) == 1 else []
    return NamedCall(name, required, partial(_payload_fault, payloads) if payloads else None, {name: [name]})


def _payload_fault(payloads: list[Place], example: str) -> str:
    faults = [next(each.faults(json.loads(example)), "") for each in payloads]
    return faults[0] if all(faults) else ""
