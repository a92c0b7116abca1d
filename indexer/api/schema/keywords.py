"""What GraphQL and protobuf say of a type, and JSON Schema has no keyword for."""

# The type as its own language writes it: `[ID!]!`, `repeated int32`.
LABEL = "x-docbudget-label"
# On a field: the group of fields of which only one may be sent.
GROUP = "x-docbudget-group"
# On an object: lists of its fields, of each of which exactly one must be sent.
REQUIRED_GROUPS = "x-docbudget-required-groups"
# On an enum: what each value means.
MEANINGS = "x-docbudget-meanings"
# On an enum: the number of each value.
NUMBERS = "x-docbudget-numbers"
# The schemas of the types that it names beside its fields: a union's, and those of arguments.
USES = "x-docbudget-uses"
