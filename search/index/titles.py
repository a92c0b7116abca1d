"""What is left of a title when room is short."""

import re
from collections import Counter
from collections.abc import Sequence

from search.index.model import TITLE_SEPARATOR, Entry
from search.text.analysis import fold

# Headings that any subject may have under it, without accents.
_GENERIC = re.compile(
    r"""(?:(?:basic|json|query|path|body|request|response|return|sample|code|optional|required)\ )*
    (?:param(?:eter|etre|etr[oi])?|argument|option|opzion[ei]|field|champ|campi|attribute|propert(?:y|ies)|header
    |body|request|requete|richiesta|response|reponse|risposta|return|value|output|input|result|error|erreur|errori
    |example|exemple|esempi|esempio|beispiel|sample|usage|utilisation|utilizzo|syntax|syntaxe|sintassi|synopsis
    |description|descrizione|overview|summary|introduction|introduzione|note|remark|remarque|detail|limitation
    |prerequisite|prerequis|prerequisiti|requirement|configuration|configurazione|setup|installation|step|solution
    |cause|see\ also|next\ step)s?(?:\ \d+)?:?""",
    re.VERBOSE,
)


def short_titles(entries: Sequence[Entry]) -> list[str]:
    """Each entry's name, after its parent's where it says nothing alone or its page repeats it."""
    uses = Counter((entry.page_url, entry.name) for entry in entries)

    def short(entry: Entry) -> str:
        parents = entry.title_parts[:-1]
        if parents and (uses[entry.page_url, entry.name] > 1 or _GENERIC.fullmatch(fold(entry.name))):
            telling = (each for each in reversed(parents) if not _GENERIC.fullmatch(fold(each)))
            return f"{next(telling, parents[-1])}{TITLE_SEPARATOR}{entry.name}"
        return entry.name

    return list(map(short, entries))
