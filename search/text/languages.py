"""What the analysis knows about each language. Any other language is indexed without stemming."""

import re

STEMMERS = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
    "ta": "tamil",
    "tr": "turkish",
}
WITH_TANTIVY_STOP_WORDS = frozenset(STEMMERS) - {"ar", "el", "ro", "ta", "tr"}
COMPOUNDING = frozenset({"da", "de", "fi", "hu", "nl", "no", "sv"})

# Interrogatives, pronouns, auxiliaries and elided forms that tantivy's lists lack, without accents.
# They are rare in documentation and common in questions, so BM25 would overrate them.
QUESTION_WORDS = {
    "en": """am about also any aren been being can cannot could did didn do does doesn don from had has
        have he her him his how i isn its ll me might my our please re s shall she should so some t than
        them those us ve we were what when where which who whom whose why won would you your""",
    "fr": """a ca cela ces cet cette ceci combien comment dois doit dont elles est etaient etait ete etre
        avoir faut ils jusqu laquelle lequel lesquelles lesquels leurs lorsqu meme ou peut peuvent peux
        pourquoi puis puisqu quand quel quelle quelles quels quoi si""",
    "it": """c cos cosa d e essere gia perche piu posso puo qual quali quando devo deve quest""",
    "de": """darf fur gibt konnen mussen uber wann warum wem wen wer weshalb wessen wieso wofur womit wurde
        wurden""",
    "es": """cual cuales cuando cuanto cuantos como donde puedo puede que quien""",
}

# Japanese and Korean also write Han characters, so their own letters are looked for first.
_SCRIPTS = (
    (re.compile("[\u3041-\u30ff]"), ("ja",)),
    (re.compile("[\uac00-\ud7af]"), ("ko",)),
    (re.compile("[\u3400-\u9fff]"), ("zh", "ja", "ko")),
)
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*", re.IGNORECASE)
# Withdrawn codes, and the two written forms of Norwegian, which share a stemmer.
_ALIASES = {"iw": "he", "in": "id", "nb": "no", "nn": "no"}
_NAMES = {name: code for code, name in STEMMERS.items()} | {"chinese": "zh", "japanese": "ja", "korean": "ko"}


def language_code(tag: str) -> str:
    """`fr` for `fr`, `FR`, `fr-CA` or `French`; empty for what is no language tag."""
    tag = tag.strip().lower()
    match = _TAG.fullmatch(tag)
    return _ALIASES.get(match[1], match[1]) if match else _NAMES.get(tag, "")


def languages_of_script(text: str) -> tuple[str, ...]:
    """Those that Chinese, Japanese or Korean writing in it could be, the likeliest first."""
    return next((languages for script, languages in _SCRIPTS if script.search(text)), ())
