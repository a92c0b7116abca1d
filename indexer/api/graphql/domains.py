"""The domain of a root field. A schema has no tags, but its fields are named after its types."""

from indexer.api.graphql.definitions import Definitions, Member, type_name
from indexer.api.operations import domain_of
from search.text.analysis import split_identifier

_LONGEST_NOUN = 4


class Domains:
    def __init__(self, definitions: Definitions) -> None:
        self._nouns = {
            "".join(_words(each.name)): "-".join(_words(each.name))
            for each in definitions
            if any(field.name == "id" for field in each.members("fields"))
            and each.kind != "input_object"
            and not each.name.endswith("Payload")
        }

    def of(self, field: Member) -> str:
        """`pull-request` for `mergePullRequest`, and `user` for a `viewer` that is one."""
        return self._noun(field.name) or self._noun(type_name(field.node.type)) or domain_of(field.name)

    def _noun(self, name: str) -> str:
        """The first and shortest run of its words that names a type with an id."""
        words = _words(name)
        for start in range(len(words)):
            for end in range(start + 1, start + _LONGEST_NOUN + 1):
                run = "".join(words[start:end])
                for each in (
                    run,
                    run.removesuffix("s"),
                    run.removesuffix("es"),
                    f"{run.removesuffix('ies')}y",
                ):
                    if each in self._nouns:
                        return self._nouns[each]
        return ""


def _words(name: str) -> list[str]:
    return [each.lower() for each in split_identifier(name) or [name]]
