"""What specs and catalogues say, before any of it is text. Readers make it, joining adds, `cards` renders."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from indexer.api.schema.conditions import Condition
from indexer.api.schema.shapes import Discriminator
from search.index.model import Entry, Piece


class Type(NamedTuple):
    """A JSON type, or a schema that is an entry of its own."""

    name: str
    format: str = ""
    # An array's items or a map's values, as alternatives.
    of: tuple["Type", ...] = ()
    # A tuple's items, each as alternatives.
    positions: tuple[tuple["Type", ...], ...] = ()


class Case(NamedTuple):
    """One variant of a value."""

    name: str
    tag: Discriminator | None = None
    # For one with no name of its own: the fields that it requires and some other does not.
    telling: tuple[str, ...] = ()


@dataclass
class Field:
    """A parameter, a header, a body, or a field of one."""

    name: str
    types: tuple[Type, ...] = ()
    # path, query, header, cookie or body.
    place: str = ""
    is_required: bool = False
    # Whether all that holds it is required too, if only in some variant.
    is_needed: bool = False
    description: str = ""
    # Bounds, pattern, default and flags, under their JSON Schema keywords.
    rules: dict[str, Any] = field(default_factory=dict)
    item_rules: dict[str, Any] = field(default_factory=dict)
    choices: list[Any] = field(default_factory=list)
    more_choices: int = 0
    # The titles of those that are numbers.
    meanings: dict[int, str] = field(default_factory=dict)
    # The author's own, for an optional parameter.
    example: Any = None
    # The `style` of a parameter or a form's field, and whether it explodes; or its media type.
    style: tuple[str, bool] | None = None
    # Its own variants, and those of its owner that have it or require it when not all do.
    cases: list[Case] = field(default_factory=list)
    only_in: list[Case] = field(default_factory=list)
    required_in: list[Case] = field(default_factory=list)
    required_if: list[Condition] = field(default_factory=list)
    fields: list["Field"] = field(default_factory=list)
    # What stands between its name and its fields': `[]` for an array, `.*` for a map.
    step: str = ""
    # How many of its fields are not listed, and the entry that lists them.
    more_fields: int = 0
    listed_in: str = ""


@dataclass
class Body:
    value: Field
    media_types: list[str]
    description: str = ""
    example: Any = None
    # The media types under which it has other fields.
    other_forms: dict[str, Field] = field(default_factory=dict)
    # The example as it is sent, where that takes more than its value to work out, as XML does.
    example_text: str = ""


@dataclass
class Response:
    status: str
    description: str = ""
    value: Field | None = None
    media_type: str = ""
    keys: list[str] = field(default_factory=list)
    more_keys: int = 0
    # The author's own, where no schema tells what comes back.
    example: Any = None
    headers: list[Field] = field(default_factory=list)
    is_failure: bool = False
    # Operations that share a response share this very tuple.
    codes: tuple[str, ...] = ()


class Server(NamedTuple):
    url: str
    # With each variable's default.
    default_url: str
    description: str = ""
    variables: tuple[Field, ...] = ()
    # Of a message broker.
    protocol: str = ""


class Flow(NamedTuple):
    name: str
    urls: dict[str, str]
    scopes: dict[str, str]


class Scheme(NamedTuple):
    """A way to authenticate. Its kind is empty when the spec names it and never defines it."""

    name: str
    kind: str = ""
    # The header, query parameter or cookie that carries the credential, and the word before it.
    place: str = ""
    key: str = ""
    prefix: str = ""
    description: str = ""
    flows: tuple[Flow, ...] = ()


# All of these at once, each with its scopes.
Requirement = list[tuple[Scheme, list[str]]]


class Callback(NamedTuple):
    name: str
    route: str
    summary: str
    keys: list[str]


class Sample(NamedTuple):
    language: str
    label: str
    source: str


class GraphQLCall(NamedTuple):
    document: str
    variables: dict[str, Any]


class HttpRule(NamedTuple):
    """The route under which a gateway offers an rpc."""

    method: str
    template: str
    # The request's field that is the body, or `*` for all that the path does not hold.
    body: str


class RpcCall(NamedTuple):
    # `package.Service/Method`.
    address: str
    streams_requests: bool
    streams_responses: bool
    routes: list[HttpRule]
    example: Any


class MessageCall(NamedTuple):
    channel: str
    # By the reader of the document.
    is_received: bool
    example: Any
    # The optional query parameters and headers of the connection.
    options: list[Field]


@dataclass
class Card:
    """All that is known of an operation or a tool, beside what `Operation` stores."""

    prose: list[Piece] = field(default_factory=list)
    # Whether the prose is a guide's, or all that the API says, so that its opening comes early.
    leads_with_prose: bool = False
    # None for an HTTP operation or a tool.
    call: GraphQLCall | RpcCall | MessageCall | None = None
    deprecation: str = ""
    parameters: list[Field] = field(default_factory=list)
    # The values of the required parameters, by place and name.
    examples: dict[tuple[str, str], Any] = field(default_factory=dict)
    # The path's parameters whose values are made up, and so would name nothing that exists.
    placeholders: set[str] = field(default_factory=set)
    body: Body | None = None
    # Those of a tool. Once it is paired, only those that the operation lacks.
    arguments: Field | None = None
    servers: list[Server] = field(default_factory=list)
    # Whether they are not those of the rest of the spec.
    has_own_servers: bool = False
    # Any one will do. None when the spec does not say.
    security: list[Requirement] | None = None
    responses: list[Response] = field(default_factory=list)
    # The errors that are stated with no status.
    codes: list[tuple[str, ...]] = field(default_factory=list)
    # How many of all its codes `Operation.errors` has no room for.
    more_codes: int = 0
    callbacks: list[Callback] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    is_webhook: bool = False

    @property
    def code_lists(self) -> list[tuple[str, ...]]:
        return [codes for codes in (*(each.codes for each in self.responses), *self.codes) if codes]


@dataclass
class Failure:
    """An error, as a catalogue's row gives it."""

    statuses: list[str] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)
    remedies: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What a page says of it.
    prose: list[Piece] = field(default_factory=list)


class Raisers(NamedTuple):
    """The operations that raise an error."""

    first: list[str]
    total: int
    others: list[str]
    # The errors under which the rest of a very long list stands.
    listed_under: list[str]


@dataclass
class ApiEntry(Entry):
    """An entry on its way to joining. Its pieces are only a sample of its words, to tell their language."""

    card: Card = field(default_factory=Card)
    failure: Failure = field(default_factory=Failure)

    @classmethod
    def of(cls, entry: Entry) -> "ApiEntry":
        """An error that a page describes under a heading has no facts but its words."""
        return entry if isinstance(entry, cls) else cls(**_stored(entry), failure=Failure(prose=entry.pieces))

    def rendered(self, pieces: list[Piece]) -> Entry:
        return replace(Entry(**_stored(self)), pieces=pieces)


def _stored(entry: Entry) -> dict[str, Any]:
    return {each.name: getattr(entry, each.name) for each in fields(Entry)}
