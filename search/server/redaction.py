"""Takes credentials out of text, and leaves the words that tell what was asked.

Agents paste whole curl lines, config files and error bodies into a query. Scanners for source code know
vendors' prefixes, but not flags, cookies or an unquoted password, and they report lines, not spans.
"""

import re
from base64 import b64decode
from collections.abc import Callable

REDACTED = "[redacted]"

_PREFIXED = (
    r"dbt_[\w-]+",
    r"eyJ[\w-]{2,2000}\.[\w.-]+",  # a JWT
    r"(?:A[KS]IA|ABIA|ACCA)[A-Z0-9]{16}",  # AWS
    r"(?:gh[pousr]_|github_pat_)\w{20,}",
    r"(?:glpat|gldt|glrt|xox[a-z])-[\w.-]{10,}",  # GitLab, Slack
    r"(?:xapp|pypi|sk)-(?=[\w-]{0,80}(?:[\dA-Z]|[a-z]{20}))[\w.-]{16,}",  # not words, as in sk-learn-…
    r"(?:[sr]k_(?:live|test)|whsec)_\w{8,}",  # Stripe
    r"(?:npm|hf|shp(?:at|ss|ca)|do[opr]_v1|dckr_pat|lin_api|sbp|gsk|nfp|glsa)_[A-Za-z0-9-]{20,}\w*",
    r"(?:AIza|GOCSPX-|ya29\.|hv[sb]\.|SG\.|AGE-SECRET-KEY-)[\w.-]{20,}",  # Google, Vault, SendGrid, age
    r"[a-z]{2,20}_[op]at_[\w-]{16,}",  # platforms' own access tokens
)
_PASSWORD = r"pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd)|secret|mot de passe"
_KEY = (
    r"(?:api|access|secret|private|account|auth|client|license|master|signing|subscription|encryption"
    r"|consumer|admin|app)[ _-]?key"
)
_CREDENTIAL = rf"{_PASSWORD}|{_KEY}|token|credentials?|signature|session_?id|(?<![a-z])(?:sig|auth)"
# Names under which even a plain word is a secret.
_SURE = rf"(?:{_PASSWORD}|{_KEY}|[_-]token)"
# JSON inside a shell's double quotes has backslashes before its own.
_QUOTE = r"""(?:"{3}|'{3}|\\?["'`])"""
# A name may go on, as SECRET_KEY_BASE and dbPasswordProd do, unless it ends as PASSWORD_FILE does.
_ABOUT = (
    r"(?:file|path|dir|ur[il]|endpoint|name|ids?|arn|ref|type|kind|mode|method|format|version|header|field"
    r"|policy|length|size|count|limit|budget|ttl|timeout|lifetime|expir[a-z]{1,6}|enabled|required|provider"
    r"|algorithm|scopes?|issuer|audience|error|exception|validators?)(?![a-z])"
)
_NAME_END = r"(?:(?<=key)s|\d{1,4})?(?-i:[_-]{1,2}[^\W_]{1,20}+|(?<![A-Z])[A-Z][a-z\d]{1,20}+){0,5}"
_GOES_ON = rf"(?![\w-]{{61}}|[\w-]{{0,60}}?{_ABOUT}(?![\w-])){_NAME_END}"
# What a declaration puts between a name and its value: `: Optional[str] =`, ` string =`, `[] =`.
_TYPE = r"(?:&(?:'static )?)?[\w.]{1,40}(?:[\[<][\w.,|<>\[\] ]{0,60}[\]>]|\[\])?[?!]?(?: ?\| ?\w{1,20}){0,3}"
_DECLARED = (
    rf"(?:[?!]? ?: ?{_TYPE}| +(?:as )?(?:string|\[\]byte)|\[\d{{0,4}}\])?"
    r" {0,20}(?:[:?]|\?\?|\|\|)?=\s{0,20}"
)
# What may open a string: `b"`, `SecretStr("`, or the `env.KEY || "` of a fallback.
_WRAPPER = (
    r"(?:[bfru@]{1,2}|(?:new )?[\w:.\[\]]{0,20}(?:str|string|secret|byte|from|new)\("
    r"|[\w.]{1,60} (?:\|\||\?\?|or) )?"
)
# As in a header, an assignment, the arguments of `set("name", "value")`, or a list of variables.
_IS = (
    rf"(?:{_QUOTE}?\]?[ \t]{{0,20}}(?:=>|:=|[:=]|%3D)|{_QUOTE}, ?(?={_QUOTE}[^\"'`]{{1,500}}{_QUOTE}\))"
    rf"|{_QUOTE}?,?\s{{1,20}}{_QUOTE}?value{_QUOTE}?:|{_QUOTE},{_QUOTE}value{_QUOTE}:)\s{{0,20}}"
)
_QUOTED = rf"(?P<quote>{_QUOTE})(?P<secret>(?:(?!(?P=quote))(?:\\.|.))+)"
_BARE = r"""(?P<secret>(?!\[redacted\])[^\s"'`\\=(][^\s"'`]*?)(?=[,;)}]{0,8}(?:[\s"'`]|$)|[&;]\w+=)"""
# A declaration's type and its string's opening stand where a bare value would.
_VALUE = rf"(?!(?:{_TYPE} ?= ?)?{_WRAPPER}{_QUOTE}\[redacted\]){_BARE}"
_FLAG = rf"(?<!\S)--?[\w-]{{0,40}}?(?:{_CREDENTIAL}|bearer)(?:=|[ \t]+)"
# What follows a credential's name when the text is about it.
_PROSE = re.compile(
    r"(?:the|an?|is|are|was|not?|how|what|why|when|where|which|can|does|do|must|should|to|for|in|of|or|and"
    r"|with|without|vs|flag|option|argument|parameter|header|field|value|missing|required|invalid|expired"
    r"|incorrect|wrong|reset|forgot|rotation|too|str|string|null|none|true|false|undefined|token)\W?"
    r"|\$\{?[A-Z_]+\}?|<[\w-]+>|-.*",
    re.IGNORECASE,
)
_CAMEL_CASE = re.compile(r"[a-z]*(?:[A-Z][a-z]+)+\d{0,4}")


def _always(_value: str) -> bool:
    return True


def _is_not_prose(value: str) -> bool:
    return not _PROSE.fullmatch(value)


def _is_no_word(value: str) -> bool:
    is_word = re.fullmatch(r"\w?[^\W\dA-Z_]{0,15}(?:-[a-z]{1,15})*\W?", value)
    return len(value) >= 6 and not is_word and _is_not_prose(value)


def _is_no_setting(value: str) -> bool:
    """Not the 8 of PASSWORD_MIN=8, or the off of SECRET_SCANNING=off."""
    return _is_not_prose(value) and not re.fullmatch(
        r"(?i)\d{1,5}[a-z]{0,2}|yes|on|off|(?:en|dis)abled", value
    )


def _has_letters_and_digits(value: str) -> bool:
    return len(value) >= 6 and bool(re.search(r"\d", value) and re.search("[A-Za-z]", value))


def _looks_random(value: str) -> bool:
    """Not a name such as deployment_id, userId2 or o200k_base."""
    runs = [run for run in re.findall(r"[A-Za-z0-9+/]{8,}", value) if not _CAMEL_CASE.fullmatch(run)]
    return any(len(re.findall(r"\d+|[A-Z]+(?![a-z])|[A-Z]?[a-z]+", run)) >= 4 for run in runs) or any(
        len(run) >= 12 and not run.isalpha() and "/" not in run for run in runs
    )


def _is_basic(value: str) -> bool:
    try:
        return ":" in b64decode(value + "==").decode()
    except ValueError:
        return False


_RULES: list[tuple[re.Pattern[str], Callable[[str], bool]]] = [
    (re.compile(pattern, re.IGNORECASE), is_secret)
    for pattern, is_secret in (
        (r"(?P<secret>-----BEGIN [A-Z0-9 ]{1,40}-----(?s:.*?)(?:-----END [A-Z0-9 ]{1,40}-----|\Z))", _always),
        # Up to the last @, because people leave the @ and / in a password unescaped.
        (r"://(?P<secret>[^\s/@:]*:(?!\d+/)\S{0,500}|[^\s/]+)@", lambda value: value != "git"),
        (r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]+)", _always),
        (rf"(?<!\w)(?P<secret>(?-i:{'|'.join(_PREFIXED)}))", _always),
        (rf"authorization{_IS}{_QUOTE}?(?:digest|aws4[\w-]*|oauth) +(?P<secret>\w+=[^\n']+)", _always),
        (
            rf"authorization{_IS}{_QUOTE}?(?:bearer|basic|token|api-?key|bot|negotiate) +{_BARE}",
            _is_not_prose,
        ),
        (rf"authorization{_IS}{_QUOTE}?(?:[\w-]{{1,20}} +)?{_BARE}", _looks_random),
        (rf"authorization{_IS}{_QUOTE}?{_BARE}", _is_no_word),
        (rf"\bbearer +{_BARE}", _is_no_word),
        (rf"\bbasic +{_BARE}", _is_basic),
        (
            rf"(?:cookie{_IS}|(?<!\S)(?:--cookie|-b) +){_QUOTE}?"
            r"(?P<secret>[\w.%-]+=(?:(?<==)\"[^\s\"]+\"|[^\n\"'])+)",
            _always,
        ),
        (rf"cookie{_IS}{_QUOTE}?{_BARE}", _has_letters_and_digits),
        (rf"auth(?:\w{{0,10}}| ?= ?)\( ?{_QUOTE}[^\"'`]{{0,200}}{_QUOTE}, ?{_QUOTED}", _always),
        (rf"\b(?:password|identified by) +{_QUOTED}", _is_not_prose),
        (rf"\b(?:{_PASSWORD}) +{_BARE}", _has_letters_and_digits),
        (r"\b(?:https?|xh) [^\n]{0,200}?(?<!\S)-a +(?P<secret>[^\s:]+:\S+)", _always),
        (rf"[?&]code={_BARE}", _looks_random),
        (
            rf"(?<!\S)(?:-[a-z]{{0,4}}u ?|--(?:proxy-)?user[ =]|--auth[ =]){_QUOTED}",
            lambda value: ":" in value,
        ),
        (
            r"(?<!\S)(?:-[a-z]{0,4}u *|--(?:proxy-)?user[ =]|--auth[ =])(?P<secret>[^\s\"':]*:(?!//)\S*)",
            lambda value: not re.fullmatch(r"\d+:\d+", value),
        ),
        (
            rf"\b(?:mysql\w*|mariadb|sshpass|login|mongo\w*)\b[^\n]{{0,200}}? -p ?{_QUOTE}?{_BARE}",
            _is_not_prose,
        ),
        (rf"\bredis-cli\b[^\n]{{0,200}}? -a {_QUOTE}?{_BARE}", _is_not_prose),
        (rf"(?:{_FLAG}|(?:{_CREDENTIAL}){_IS}){_QUOTED}", _is_not_prose),
        (rf"(?:{_CREDENTIAL}){_GOES_ON}(?:{_DECLARED}|{_IS}){_WRAPPER}{_QUOTED}", _is_no_setting),
        (rf"(?:{_FLAG}|(?:{_CREDENTIAL})=|{_SURE}{_IS}){_VALUE}", _is_not_prose),
        (rf"(?:(?:{_CREDENTIAL}){_IS}|(?:{_PASSWORD}|{_KEY}|token) is {_QUOTE}?){_VALUE}", _is_no_word),
        (rf"{_SURE}{_GOES_ON}(?: ?\?=\s?|{_IS}){_VALUE}", _is_no_setting),
        (rf"(?:{_CREDENTIAL}){_GOES_ON}{_IS}{_VALUE}", _has_letters_and_digits),
        (
            rf"(?:(?-i:#define|\bENV|\bsetenv|\bsetx) +|(?<!\S)--)[\w-]{{0,40}}?{_SURE}"
            rf"{_GOES_ON} +{_QUOTE}?{_BARE}",
            _is_no_word,
        ),
        (
            rf"(?:key(?:{_DECLARED}|{_IS})|(?:{_CREDENTIAL})(?:[_-]?id{_IS}|{_NAME_END} +)){_QUOTE}?{_VALUE}",
            _looks_random,
        ),
        (rf"(?:{_CREDENTIAL}){_GOES_ON}>(?P<secret>[^<]+)</", _always),
    )
]


def redacted(text: str) -> str:
    for pattern, is_secret in _RULES:
        for found in reversed(list(pattern.finditer(text))):
            if is_secret(found["secret"]):
                text = text[: found.start("secret")] + REDACTED + text[found.end("secret") :]
    return text
