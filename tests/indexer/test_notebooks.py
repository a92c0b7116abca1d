"""Jupyter notebooks as pages."""

import json

import pytest

from search.errors import InputError


def markdown(text, **metadata):
    return {"cell_type": "markdown", "metadata": metadata, "source": text.splitlines(keepends=True)}


def code(text, *outputs, **metadata):
    return {"cell_type": "code", "metadata": metadata, "source": text, "outputs": list(outputs)}


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": text}


def notebook(*cells):
    return json.dumps({"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}, "cells": cells})


CURVE = notebook(markdown("# Curves"), markdown("## Plot the Ramp\n\nIt climbs."))


def text_of(result):
    return "".join(piece.text for entry in result.entries for piece in entry.pieces)


@pytest.mark.parametrize(
    ("config", "link"),
    [
        ({"docs/_quarto.yml": "project: {type: website}"}, "01_curve.html#plot-the-ramp"),
        (
            {"docs/_quarto.yml": "website: {title: K}\nmetadata-files: [nbdev.yml]"},
            "curve.html#plot-the-ramp",
        ),
        ({"mkdocs.yml": "plugins: [mkdocs-jupyter]"}, "01_curve/#plot-the-ramp"),
        ({"docs/conf.py": "extensions = ['myst_nb']"}, "01_curve.html#plot-the-ramp"),
        ({"docs/conf.py": "extensions = ['nbsphinx']"}, "01_curve.html#Plot-the-Ramp"),
        ({"pyproject.toml": "", "src/trial.ipynb": CURVE}, "docs/01_curve.ipynb#plot-the-ramp"),
    ],
)
def test_a_notebook_is_a_page_where_it_is_published(read, config, link):
    assert read({**config, "docs/01_curve.ipynb": CURVE}).links[1:] == [link]


def test_it_is_none_without_its_plugin(read):
    assert list(read({"mkdocs.yml": "", "docs/a.md": "Text.", "docs/b.ipynb": CURVE}).pages) == ["docs/a.md"]


def test_short_text_outputs_are_kept(read):
    picture = {"output_type": "display_data", "data": {"image/png": "iVBOR", "text/plain": "Figure one"}}
    result = {"output_type": "execute_result", "data": {"text/plain": ["<Kiln at 0x7f>"]}}
    cells = [
        code("heat()", printed("\x1b[31m900\x1b[0m\n"), picture, result),
        code("log()", printed("row\n" * 30)),
    ]
    (entry,) = read({"a.ipynb": notebook(*cells)}).entries
    shown = [piece.text.strip() for piece in entry.pieces]
    assert shown == ["```python", "heat()", "```text", "900", "```python", "log()"]


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        (code("secret", printed("out"), tags=["remove-cell"]), ""),
        (code("secret", printed("out"), nbsphinx="hidden"), ""),
        (code("#| include: false\nsecret", printed("out")), ""),
        (code("#| hide\nsecret", printed("out")), ""),
        (code("#| echo: false\nsecret", printed("out")), "out"),
        (code("secret", printed("out"), tags=["hide_input"]), "out"),
        (code("shown", printed("secret"), tags=["remove-output"]), "shown"),
        (code('#| export\ndef fire(pot):\n    "Heats it."\n    return secret'), "Heats it"),
        (markdown("secret", tags=["remove-cell"]), ""),
    ],
)
def test_what_is_hidden_stays_out(read, cell, shown):
    text = text_of(read({"a.ipynb": notebook(markdown("Text."), cell)}))
    assert "secret" not in text and shown in text and ("out" in text) == (shown == "out")


def test_a_fence_ends_with_its_cell(read):
    result = read(
        {"a.ipynb": notebook(markdown("```sh\nls"), code("x = '```'"), markdown("## Next\n\nText."))}
    )
    assert [each.name for each in result.entries] == ["A", "Next"]


@pytest.mark.parametrize("opening", ["---\ndraft: true\n---", "# Title\n\n> Summary\n\n- draft: true"])
def test_the_first_cell_holds_front_matter(read, opening):
    assert list(read({"a.ipynb": notebook(markdown(opening), code("x"))}).passed_over.values()) == ["a draft"]


@pytest.mark.parametrize(("text", "words"), [("{", "not valid JSON"), ('{"worksheets": []}', "format 4")])
def test_a_broken_notebook_is_named(read, text, words):
    with pytest.raises(InputError, match=rf"a\.ipynb:1: .*{words}"):
        read({"a.ipynb": text})


def test_a_cell_of_an_unknown_type_is_warned_of(built):
    cells = markdown("# Curves\n\nIt climbs."), {"cell_type": "sql", "source": "select 1"}
    assert "cell 2 is left out" in "\n".join(built({"a.ipynb": notebook(*cells)}).warnings)
