"""An input whose type is a long union names its first types, and the card's end names them all."""

from dataclasses import replace

from indexer.api.facts import Field, Type
from indexer.api.rendering.fields import line, type_label
from search.index.model import Piece, Role

_MOST_TYPES = 3
_LONGEST_LABEL = 80
_NULL = Type("null")


class LongUnions:
    def __init__(self) -> None:
        self._owners: dict[tuple[Type, ...], dict[str, None]] = {}

    def shortened(self, field: Field) -> Field:
        """Other cards share the field, so one that changes is a copy."""
        types, inner = _shortened(field.types), list(map(self.shortened, field.fields))
        # Its variants are listed by name already.
        if types != field.types and not field.cases:
            self._owners.setdefault(field.types, {})[field.name] = None
        is_same = types == field.types and all(
            new is old for new, old in zip(inner, field.fields, strict=True)
        )
        return field if is_same else replace(field, types=types, fields=inner)

    def in_full(self) -> list[Piece]:
        said = (f"Type of {', '.join(names)}: {type_label(types)}" for types, names in self._owners.items())
        return [piece for text in said for piece in line(Role.TEXT, text)]


def _shortened(types: tuple[Type, ...]) -> tuple[Type, ...]:
    options = [each._replace(of=_shortened(each.of)) if each.of else each for each in types if each != _NULL]
    if len(options) > _MOST_TYPES and len(type_label(tuple(options))) > _LONGEST_LABEL:
        options[1:] = [Type(f"{len(options) - 1} other types")]
    return (*options, _NULL) if _NULL in types else tuple(options)
