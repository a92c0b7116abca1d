"""Calls the tools as the servers do, without a server."""

import re

import pytest

from search.docsearch import Engine
from search.errors import RequestError
from search.releases.location import Location
from search.tools.catalogue import TOOLS
from tests.support import count

SITE = "https://docs.quayside.example/"
CUT, PAUSE = "Cut for budget.", "The section ends, and its page goes on."


def engine_of(index, headroom=1.0):
    return Engine(Location(index).open(), headroom)


def call(engine, tool, **arguments):
    return TOOLS[tool].call(engine, arguments)


def refused(engine, tool, **arguments):
    with pytest.raises(RequestError) as caught:
        call(engine, tool, **arguments)
    return caught.value


def parts(engine, tool, budget, **arguments):
    """Every part without its hint, each checked against the budget."""
    texts, cursor = [], ""
    while len(texts) < 2000:
        reply = call(engine, tool, tokenBudget=budget, cursor=cursor, **arguments)
        assert count(reply.text) == reply.tokens <= budget
        if not (cursor := reply.next_cursor):
            return [*texts, reply.text]
        text, _, hint = reply.text.rpartition("\n\n")
        assert hint.startswith((CUT, PAUSE)) and hint.endswith(f' Call again with cursor="{cursor}"')
        texts.append(re.sub(r"\n\n\d+ required inputs? left out\.$", "", text))
    raise AssertionError("the parts do not end")


def substance(*texts):
    """Without what a break between parts may add or move: fences and white space."""
    return "".join(re.sub(r"(?m)^`{3,}\w*$|\s", "", text) for text in texts)
