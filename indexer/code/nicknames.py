"""The names that a package's own examples call its objects by, such as `pd.read_csv` and `res.status`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from search.index.model import Entry, Form

_CALL = re.compile(r"(?<![\w.$])((?:[a-z_$][\w$]*\.)+)([\w$]+)\(")
_RECEIVERS_OF_ANYTHING = frozenset({"self.", "cls.", "this.", "super."})
# One member's example may give its variable any name.
_FEWEST_USES = 2


def add_nicknames(entries: Iterable[Entry]) -> None:
    """What the members of a class or a module are mostly called on holds for the rest of them too."""
    by_owner: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.object_kind not in ("", "module"):
            by_owner[entry.name.rpartition(".")[0]].append(entry)
    for owner, members in by_owner.items():
        uses = Counter(receiver for each in members for receiver in _receivers(each))
        enough = max(_FEWEST_USES, max(uses.values(), default=0) / 2)
        nicknames = [each for each, count in uses.items() if count >= enough and each != f"{owner}."]
        for member in members:
            member.exact_names += [each + _own_name(member) for each in nicknames]


def _receivers(member: Entry) -> list[str]:
    """What its own samples call it on, with the dot. Its prose may speak of another package's namesake."""
    name = _own_name(member)
    texts = (each.text for each in member.pieces if each.form == Form.CODE and f".{name}(" in each.text)
    found = {receiver for text in texts for receiver, called in _CALL.findall(text) if called == name}
    return sorted(found - _RECEIVERS_OF_ANYTHING)


def _own_name(member: Entry) -> str:
    return member.name.rpartition(".")[2]
