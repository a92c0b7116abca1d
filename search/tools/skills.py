"""`SKILL.md` guides and their reference files."""

from collections import defaultdict

from search.errors import NotFoundError, RequestError
from search.index.model import EntryNumber, Piece
from search.query.request import echo
from search.text.analysis import name_key
from search.tools.pages import entries_of_source, entries_text, in_default_version
from search.tools.parts import LongText, Reply, lines
from search.tools.suggestions import near
from search.tools.tool import Call

_MAIN_FILE = "SKILL.md"


def read_skill(call: Call) -> Reply:
    snapshot, name, file = call.engine.snapshot, call.text("name"), call.text("file").removeprefix("./")
    skills: dict[str, dict[str, list[EntryNumber]]] = defaultdict(lambda: defaultdict(list))
    descriptions: dict[str, str] = {}
    own = entries_of_source(snapshot, call.text("source"))
    for number in in_default_version(snapshot, [each for each in snapshot.names.skills if each in own]):
        entry = snapshot.head(number)
        skills[entry.skill][entry.skill_file].append(number)
        descriptions[entry.skill] = descriptions.get(entry.skill) or " ".join(entry.skill_description.split())
    if not name:
        if file:
            raise RequestError("file needs the guide's name.", "Send name too.", code="missing_argument")
        texts = [f"{skill}: {text}" if text else skill for skill, text in sorted(descriptions.items())]
        return call.part_of(
            lines("skills", texts or ["This index holds no SKILL.md guides. Call documentation_search."])
        )
    files = next((each for skill, each in skills.items() if name_key(skill) == name_key(name)), None)
    if files is None:
        raise NotFoundError(
            f"No guide is named {echo(name)}.", f"Call read_skill without a name.{near(name, skills)}"
        )
    if file and file not in files:
        raise NotFoundError(
            f"That guide has no file {echo(file)}.", f"Call again without it.{near(file, files)}"
        )
    file = file or (_MAIN_FILE if _MAIN_FILE in files else min(files))
    guide = entries_text(snapshot, files[file])
    if file != _MAIN_FILE or len(files) == 1:
        return call.part_of(guide)
    listing = [Piece(f"\nReference files: {', '.join(sorted(files.keys() - {_MAIN_FILE}))}")]
    return call.part_of(
        LongText(guide.subject, guide.size + 1, lambda at: guide.block(at) if at < guide.size else listing)
    )
