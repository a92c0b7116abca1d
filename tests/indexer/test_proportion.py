"""An index grows with its sources, however often they refer to one part."""

import pytest

from tests.indexer.specs import STRING, holding, ref, spec


def shared_schema(size):
    paths = {f"/t{n}": {"post": {"requestBody": holding(ref("Big"))}} for n in range(size)}
    return {"api.json": spec(paths, {"Big": {"properties": {f"f{n}": STRING for n in range(2 * size)}}})}


def shared_errors(size):
    codes = [f"error_{n}" for n in range(size)]
    paths = {f"/t{n}": {"get": {"responses": {"400": {"$ref": "#/failure"}}}} for n in range(size)}
    return {
        "api.json": spec(paths, failure={"x-error-codes": codes}),
        "errors.csv": "code,cause\n" + "".join(f"{each},It failed.\n" for each in codes),
    }


def shared_enum(size):
    body = holding({"properties": {f"f{n}": ref("Long") for n in range(size)}})
    return {"api.json": spec({"/t": {"post": {"requestBody": body}}}, {"Long": {"enum": list(range(size))}})}


def repeated_code(size):
    return {
        "errors.md": "# Errors\n\n" + "".join(f"## `same_code`\n\nText {n}.\n\n" for n in range(size)),
        "errors.csv": "code,cause\n" + "".join(f"same_code,Cause {n}.\n" for n in range(size)),
    }


@pytest.mark.parametrize("files", [shared_schema, shared_errors, shared_enum, repeated_code])
def test_twice_the_source_gives_about_twice_the_text(built, files):
    small, large = (len("".join(built(files(size)).lines())) for size in (70, 140))
    assert large < 2.5 * small


def test_what_is_not_repeated_is_counted_and_stands_elsewhere(built):
    result = built(shared_schema(40))
    assert result.lines("POST /t39")[-1] == "- and 20 more fields: see Big"
    assert "- f79 (string)" in result.lines("Big")


def test_each_dangling_reference_is_a_warning_with_its_line(built):
    fields = "".join(f"\n    f{n}: {{$ref: '#/absent/{n}'}}" for n in range(100))
    result = built({"api.yaml": f"swagger: '2.0'\ndefinitions:\n A:\n  properties:{fields}"})
    assert result.warnings[-1] == "api.yaml:104: $ref #/absent/99 points to nothing."


def test_a_huge_integer_in_a_reference_points_to_nothing(built):
    get = {"parameters": [{"$ref": "#/list/" + "9" * 5000}]}
    (warning,) = built({"api.json": spec({"/a": {"get": get}}, list=[1])}).warnings
    assert warning.endswith("points to nothing.")
