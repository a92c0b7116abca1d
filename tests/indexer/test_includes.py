import pytest


@pytest.mark.parametrize(
    "include",
    [
        '--8<-- "parts/b.md"',
        "{! parts/b.md !}",
        "<!-- @include: ./parts/b.md -->",
        '{{% include "parts/b.md" %}}',
        "[!INCLUDE [b](parts/b.md)]",
        "import Shared from '/parts/b.md'\n\n<Shared />",
    ],
)
def test_a_partial_is_read_into_its_page_only(built, include):
    result = built({"a.md": f"# Title\n\n{include}\n", "parts/b.md": "Shared words."})
    assert (result.lines(), result.links) == (["Shared words."], ["a.md"])


@pytest.mark.parametrize(
    "include", ["{* b.py *}", "<<< ./b.py", ':::code language="python" source="b.py":::']
)
def test_included_code_is_fenced(built, include):
    assert built({"a.md": f"# Title\n\n{include}\n", "b.py": "# one\n"}).lines() == ["```py", "# one\n"]


@pytest.mark.parametrize(
    ("include", "warning"),
    [
        ('--8<-- "../b.md"', "is not inside the source"),
        ('--8<-- "a.md"', "includes itself"),
        ("[summary](docblock://store.ts?token=create)", "is not inside the source"),
    ],
)
def test_an_include_that_cannot_be_read_is_a_warning(built, include, warning):
    result = built({"a.md": f"# Title\n\nText.\n\n{include}\n", "../b.md": "Outside."})
    assert result.lines() == ["Text."]
    assert result.warnings[0].startswith("a.md:5: ")
    assert warning in result.warnings[0]


@pytest.mark.parametrize(
    ("include", "source"),
    [
        ("<<< ./b.js#two{1}", "one\n  // #region two\n  two\n  // #endregion\nthree"),
        ("<<< ./b.js#two", "// #region two\n// #region in\ntwo\n// #endregion\n// #endregion\nthree"),
        ('--8<-- "b.js:two"', "one\n// --8<-- [start:two]\ntwo\n// --8<-- [end:two]\nthree"),
        ('--8<-- "b.js:2:2"', "one\ntwo\nthree"),
        ('--8<-- "b.js:2"', "one\ntwo"),
        ("--8<--\nb.js\n; c.js\n--8<--", "two"),
        ("```js\n{{#include b.js:two}}\n```", "one\n// ANCHOR: two\ntwo\n// ANCHOR_END: two\nthree"),
        ("```js\n{{#include b.js:2}}\n```", "one\ntwo\nthree"),
        ("{* b.js ln[2] hl[1] *}", "one\ntwo\nthree"),
        ("{!b.js!lines=2}", "one\ntwo\nthree"),
        (':::code source="b.js" range="2-2":::', "one\ntwo\nthree"),
        (':::code source="b.js" id="Two":::', "one\n// <Two>\ntwo\n// </Two>\nthree"),
        ("[!code-js[](b.js#L2-L2)]", "one\ntwo\nthree"),
    ],
)
def test_an_include_takes_only_the_part_that_it_names(built, include, source):
    assert built({"a.md": f"# Title\n\n{include}\n", "b.js": source}).lines() == ["```js", "two\n"]


@pytest.mark.parametrize("part", ["#second-part", "{7,7}"])
def test_a_part_of_a_page_is_included(built, part):
    other = "## First\n\nOne.\n\n## Second part\n\nTwo.\n\n## Third\n\nThree."
    assert built({"a.md": f"# Title\n\n<!-- @include: b.md{part} -->", "b.md": other}).lines("Title") == [
        "Two."
    ]


def test_a_missing_part_is_a_warning_and_brings_nothing(built):
    result = built({"a.md": "# Title\n\nText.\n\n<<< b.js#absent", "b.js": "wipe()"})
    assert (result.lines(), result.warnings) == (
        ["Text."],
        ["a.md:5: b.js has no part named absent; left out."],
    )


def test_only_mkdocs_includes_inside_a_fence(built):
    files = {"docs/a.md": '# Title\n\n```js\n--8<-- "b.js"\n```', "docs/b.js": "two"}
    assert built(files).lines() == ["```js", '--8<-- "b.js"\n']
    assert built({**files, "mkdocs.yml": "site_name: A"}).lines() == ["```js", "two\n"]


def test_a_partial_prints_its_properties(built):
    page = "import Plan from './_plan.mdx'\n\n# Title\n\n<Plan name=\"Studio\" />"
    assert built({"a.mdx": page, "_plan.mdx": "It needs {props.name}."}).lines() == ["It needs Studio."]


def test_a_page_that_is_only_quoted_stays_a_page(built):
    other = "# Oars\n\nTake two.\n\n<!-- #region tip -->\nKeep them dry.\n<!-- #endregion tip -->\n"
    result = built({"a.md": "# Boats\n\n<!--@include: ./b.md#tip-->\n", "b.md": other})
    assert result.lines("Boats") == ["Keep them dry."]
    assert result.lines("Oars") == ["Take two.", "Keep them dry."]


def test_a_sample_whose_file_is_missing_is_left_out(built):
    result = built({"a.md": "# Boats\n\nRow.\n\n```rust\n{{#include ../row.rs}}\n```"})
    assert result.lines() == ["Row."]
    assert result.warnings == ["a.md:5: the included file ../row.rs is not inside the source; left out."]
