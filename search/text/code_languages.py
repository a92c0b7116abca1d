"""One name for each language that samples are written in, however a fence, a tab or a query spells it."""

import re

# A line for each language: its name, then its other spellings.
_PROGRAMMING = """
c
clojure clj
cpp c++ cxx
csharp c# cs dotnet .net
dart flutter
elixir ex exs
erlang erl
fsharp f#
go golang
groovy
haskell hs
java
javascript js jsx mjs cjs node nodejs node.js
julia jl
kotlin kt kts
lua
objective-c objc objectivec
perl pl
php
python py python3 py3 pycon ipython ipython3
r
ruby rb
rust rs
scala
swift
typescript ts tsx mts
zig
"""
_OTHERS = """
curl
shell sh bash zsh console shell-session shellsession terminal
powershell pwsh ps1 ps
http
json jsonc json5
yaml yml
toml
xml
html
sql
graphql gql
terraform hcl tf
"""
PROGRAMMING_LANGUAGES = frozenset(line.split()[0] for line in _PROGRAMMING.strip().split("\n"))
_NAMES = {each: line.split()[0] for line in (_PROGRAMMING + _OTHERS).split("\n") for each in line.split()}
# A piece's row holds its language as a position in this, so a change needs a new `DERIVED_VERSION`.
CODE_LANGUAGES = ("", *dict.fromkeys(_NAMES.values()))
_WORD = re.compile(r"\.?\w[\w+#-]*(?:\.js\b)?")
_MOST_LABEL_WORDS = 4
_KINDRED = {
    "javascript": ("javascript", "typescript"),
    "typescript": ("typescript", "javascript"),
    "curl": ("curl", "shell", "http"),
    "shell": ("shell", "curl"),
}


def code_language(name: str) -> str:
    """`javascript` for `js`, `JavaScript` or `Node`; empty for what names no known language."""
    return _NAMES.get(name.strip().lower(), "")


def kindred(language: str) -> tuple[str, ...]:
    """The languages whose samples serve someone who asks for this one, the best first."""
    return _KINDRED.get(language, (language,) if language else ())


def language_of_label(label: str) -> str:
    """The one language that a tab's label names, as `Node.js SDK` does."""
    words = _WORD.findall(label)
    named = set(filter(None, map(code_language, words))) if len(words) <= _MOST_LABEL_WORDS else set()
    return named.pop() if len(named) == 1 else ""
