"""Words that stand for one another: the verbs and commonest nouns of APIs, and the config's synonyms."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from search.text.analysis import analyzer, fold, term_id, tokenize

LANGUAGES = ("en", "fr", "it", "de")
LONGEST_PHRASE = 3

# A line for each meaning, and a column for each of LANGUAGES.
_BUILT_IN = """
create add | créer crée ajouter | creare aggiungere | erstellen anlegen hinzufügen
delete remove erase destroy | supprimer effacer | eliminare cancellare rimuovere | löschen entfernen
list enumerate | lister énumérer | elencare elenco | auflisten
get retrieve fetch | obtenir récupérer | ottenere recuperare | abrufen
update modify edit change | modifier changer | aggiornare modificare cambiare | aktualisieren ändern
search find lookup | chercher rechercher trouver | cercare ricerca trovare | suchen finden
cancel abort | annuler | annullare | abbrechen
start launch | démarrer lancer | avviare | starten
stop halt | arrêter | fermare arrestare | stoppen anhalten
restart reboot | redémarrer | riavviare | neustarten
rollback revert undo restore | restaurer | ripristinare | zurücksetzen wiederherstellen
deploy deployment | déployer déploiement | distribuire distribuzione | bereitstellen
enable activate | activer | attivare abilitare | aktivieren
disable deactivate | désactiver | disattivare disabilitare | deaktivieren
revoke | révoquer | revocare | widerrufen
upload | téléverser | caricare | hochladen
download | télécharger | scaricare | herunterladen
send | envoyer | inviare | senden
rename | renommer | rinominare | umbenennen
copy duplicate clone | copier dupliquer | copiare duplicare | kopieren
move | déplacer | spostare | verschieben
read | lire | leggere | lesen
write save | écrire enregistrer | scrivere salvare | schreiben speichern
invite | inviter | invitare | einladen
project | projet | progetto | projekt
user | utilisateur | utente | benutzer
file | fichier | file | datei
key | clé | chiave | schlüssel
token | jeton | token | token
domain | domaine | dominio | domain
authentication auth | authentification | autenticazione | authentifizierung
error | erreur | errore | fehler
"""

# A word or a phrase, and the language that it is known to be in, if any.
Member = tuple[str, str]


@cache
def _built_in() -> list[list[Member]]:
    return [
        [
            (word, language)
            for language, column in zip(LANGUAGES, line.split("|"), strict=True)
            for word in column.split()
        ]
        for line in _BUILT_IN.strip().splitlines()
    ]


class Thesaurus:
    def __init__(self, synonyms: Mapping[str, list[str]], index_languages: Iterable[str]) -> None:
        self._index_languages = list(index_languages)
        configured = [[(each, "") for each in (word, *others)] for word, others in synonyms.items()]
        self._groups: dict[tuple[str, str], list[list[Member]]] = defaultdict(list)
        self.has_phrases = any(len(tokenize(text)) > 1 for group in configured for text, _ in group)
        for group in [*configured, *_built_in()]:
            for text, known in group:
                for language in [known] if known else self._index_languages:
                    for spelling in (text, fold(text)):
                        groups = self._groups[language, _key(tokenize(spelling), language)]
                        groups += [] if group in groups else [group]

    def knows(self, word: str, language: str) -> bool:
        return (language, analyzer(language).stem(word)) in self._groups

    def in_english(self, word: str, language: str) -> list[str]:
        """Names in APIs are English, whatever the language of the question."""
        groups = self._groups.get((language, analyzer(language).stem(word)), ())
        return [word, *(text for group in groups for text, known in group if known in ("", "en"))]

    def synonyms(self, word: str, language: str) -> list[int]:
        """The index terms of whatever means the same, read in the query's language or in the index's."""
        groups: list[list[Member]] = []
        for each in dict.fromkeys((language, *self._index_languages)):
            groups += self._groups.get((each, analyzer(each).stem(word)), ())
        return self._terms_of(groups) if groups else []

    def phrase_synonyms(self, words: list[str]) -> list[int]:
        keys = [(each, _key(words, each)) for each in self._index_languages]
        return self._terms_of([group for key in keys for group in self._groups.get(key, ())])

    def _terms_of(self, groups: list[list[Member]]) -> list[int]:
        return [
            term
            for group in groups
            for text, known in group
            for language in self._index_languages
            if known in ("", language)
            for term in _terms(text, language)
        ]


def _key(tokens: Iterable[str], language: str) -> str:
    analysis = analyzer(language)
    return " ".join(analysis.stem(word) for token in tokens for word in analysis.words(token).whole) or "\0"


@cache
def _terms(text: str, language: str) -> tuple[int, ...]:
    return tuple(map(term_id, _key(tokenize(text), language).split()))
