"""The inputs that a call cannot do without."""


def required_paths(schema: object) -> set[str]:
    """What every call must send, with what lies inside a required object as `owner.email`."""
    if not isinstance(schema, dict):
        return set()
    names, properties = schema.get("required"), schema.get("properties")
    found = required_paths(schema.get("items"))
    for name in map(str, names if isinstance(names, list) else ()):
        inner = required_paths(properties.get(name) if isinstance(properties, dict) else None)
        found |= {name, *(f"{name}.{each}" for each in inner)}
    if isinstance(variants := schema.get("anyOf"), list) and variants:
        found |= set.intersection(*map(required_paths, variants))
    return found
