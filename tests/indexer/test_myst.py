"""Sphinx's directives and roles in Markdown. Those that both syntaxes share are tested in test_rst.py."""

import pytest

SITE = {"conf.py": 'extensions = ["myst_parser"]\nmyst_substitutions = {"boat": "a *skiff*"}'}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{py:func}`~sea.row` and {odd}`words <to>`, not `{ref}`.", ["`row()` and words, not `{ref}`."]),
        ("```{warning}\n:class: wide\n\nRocks **ahead**.\n```", ["Warning: Rocks **ahead**."]),
        (":::{admonition} Tides\n---\nclass: tip\n---\nTwice a day.\n:::", ["Tides: Twice a day."]),
        ("````{note}\n```go\nx := 1\n```\n````", ["Note:", "```go", "x := 1\n"]),
        ("```{code-block} go\n:caption: a.go\n{ref}`x`\n```", ["a.go:", "```go", "{ref}`x`\n"]),
        ("````md\n```{note}\n(a)=\n```\n````", ["````md", "```{note}\n(a)=\n```\n"]),
        (
            "::::{tab-set}\n:::{tab-item} Sail\nWind.\n:::\n:::{tab-item} Row\nOars.\n:::\n::::",
            ["Sail: Wind.", "Row: Oars."],
        ),
        (
            "```{eval-rst}\n.. versionadded:: 2\n   The :class:`Keel`.\n```",
            ["Added in version 2: The `Keel`."],
        ),
        ("Take {{ boat }}.\n\n% a comment\n\n+++", ["Take a *skiff*."]),
        ("- Row\n\n  ```{tip}\n  Slowly.\n  ```", ["- Row", "  Tip: Slowly."]),
    ],
)
def test_markup_leaves_its_words_and_none_of_its_syntax(built, text, expected):
    result = built({**SITE, "a.md": f"# Boats\n\n{text}\n"})
    assert (result.lines(), result.warnings) == (expected, [])


def test_references_reach_labels_and_pages_in_either_syntax(built):
    files = {
        "a.md": "# Boats\n\nSee [](knots), {doc}`b` and [this](#tying).\n\n(tying)=\n## Tie `up`\n\nTwice.",
        "b.rst": "Ropes\n=====\n\nSee :ref:`tying`.\n\n.. _knots:\n\nKnots\n-----\n\nTwo.",
    }
    result = built({**SITE, **files})
    assert result.links == ["a.html", "a.html#tie-up", "b.html", "b.html#knots"]
    assert result.lines("Boats") + result.lines("Ropes") == ["See Knots, Ropes and this.", "See Tie up."]
    assert result["Boats"].all_links == ["b.rst#knots", "b.rst", "a.md#tying"]


def test_objects_are_entries_and_autodoc_is_reported(built):
    text = (
        "# Boats\n\n```{py:function} sea.row(n)\nPulls.\n```\n\n```{eval-rst}\n.. autoclass:: sea.Punt\n```"
    )
    result = built({**SITE, "a.md": text})
    assert result.lines("sea.row") == ["sea.row(n)", "Pulls."]
    (warning,) = result.warnings
    assert warning.startswith("a.md:8: autodoc objects passed over")


def test_elsewhere_its_syntax_is_text(built):
    assert built({"a.md": "% of {ref}`boats`"}).lines() == ["% of {ref}`boats`"]
