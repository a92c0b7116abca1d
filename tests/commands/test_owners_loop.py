"""Once round on the sample: from a logged miss to a mended answer and a passing `diff`."""

import json
import shutil

from tests.server.support import serving
from tests.support import ROOT, run, write_files

CERTIFICATES = "https://docs.quayside.example/en/domains/#certificates"


def test_from_a_logged_miss_to_a_passing_diff(sample_index, tmp_path):
    shutil.copytree(ROOT / "corpus", tmp_path, dirs_exist_ok=True)

    def docbudget(*arguments, status=0):
        done = run("docbudget", *arguments, cwd=tmp_path)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    with serving(sample_index, folder=tmp_path, DOCBUDGET_QUERY_LOG=tmp_path / "queries.log") as server:
        assert server.get("/v1/search", params={"query": "deploy with Pulumi"}).text.startswith("Not found")
        server.get("/v1/documentation_read", params={"url": "/en/deployments/"})
        server.get("/v1/search", params={"query": "green padlock", "alternatives": "TLS certificate"})
        assert server.metric('docbudget_doubtful_total{tool="documentation_search"}') == 1

    seen = docbudget("misses", "queries.log", "--questions", "queries.jsonl")
    assert (
        "missing words: Pulumi" in seen and "read next: https://docs.quayside.example/en/deployments/" in seen
    )

    why = docbudget("eval", "queries.jsonl", "--index", sample_index, "--fail-under", 1, status=1)
    assert "Not found: Pulumi" in why and f"It lacks the words: green, padlock. ({CERTIFICATES})" in why

    pasted = seen[seen.index("# Only") : seen.index("Added ")]
    config = (tmp_path / "docbudget.toml").read_text() + pasted
    page = "# Pulumi\n\nThere is no Pulumi package. To deploy from it, run `quay deploy` as a command.\n"
    # These two operations are paired with tools, whose own schemas stay as they are.
    spec = (tmp_path / "openapi.yaml").read_text().replace("required: [commit]", "required: []", 1)
    spec = spec.replace("required: [name]", "required: [name, region]", 1)
    write_files(tmp_path, {"docbudget.toml": config, "guides/en/pulumi.md": page, "openapi.yaml": spec})
    docbudget("build", "--strict")

    compared = ("--queries", "queries.jsonl", "--fail-on-worse")
    shifts = json.loads(docbudget("diff", sample_index, ".docbudget", *compared, "--json"))["questions"]
    assert [each["query"] for each in shifts["better"]] == ["deploy with Pulumi", "green padlock"]
    undone = docbudget("diff", ".docbudget", sample_index, *compared, status=1)
    assert "worse 20 (1.00 to 0.00): 'green padlock'\n    no candidate: " in undone
    assert "changed POST /projects: loses the required input region\n" in undone
    assert "/deployments: gains the required input commit\n" in undone
