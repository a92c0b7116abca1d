"""GraphQL schemas. Their types become JSON Schema, so that one walk lists the fields of any API."""
