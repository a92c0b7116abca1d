"""The kinds of query that users of other tools report as failures."""

import json

import pytest

from search import DocSearch
from tests.support import BASE_URL

ROLLBACK = "POST /projects/{projectId}/deployments/{deploymentId}/rollback"
DEPLOY = "POST /projects/{projectId}/deployments"

PAGES = {
    "cpp.md": "# Native builds\n\nThe builder compiles C++ with Clang.",
    "csharp.md": "# Managed builds\n\nThe builder compiles C# with Roslyn.",
    "c.md": "# C\n\nC is compiled too. A C library links against other C code.",
    "dotnet.md": "# Runtimes\n\nServices can target .NET with the official image.",
    "net.md": "# Net prices\n\nThe net price is net of tax, and net of discounts.",
    "flags.md": "# Flags\n\nPass `--dry-run` to see the plan.",
    "dry.md": "# Dry storage\n\nRun the dry job, and run it again when the disk is dry.",
    "version.md": "# Releases\n\nStreaming arrived in v2.1 of the agent.",
    "two.md": "# Step 2\n\nTake 2 replicas and 1 proxy, or 2 proxies in v2.",
    "status.md": "# Throttling\n\nThe gateway answers 429 with a Retry-After header.",
    "retry.md": "# Retry\n\nRetry a job after it fails. After each retry, wait 4 or 29 seconds.",
    "auth.md": "# Authentication\n\nSend a bearer credential.",
    "keys.md": "# Keys\n\nSet `max_page_size` to bound a listing.",
    "fr/son.md": "# Son\n\nL’équipement est déployé dans l’harmonie générale.",
    "it/ruoli.md": "# Ruoli\n\nIl ruolo dell'utente decide i permessi.",
    "de/vertrag.md": "# Fristen\n\nDie Kündigungsfrist ist kurz. Der Vertrag gilt für die Arbeit.",
    "zh/guide.md": "# 指南\n\n项目可以随时创建。回滚部署只需要十秒钟。日志保留三十天。",
    "ja/guide2.md": "# ガイド\n\nプロジェクトを作成します。トークンはいつでも無効にできます。",
    "ko/guide3.md": "# 안내\n\n프로젝트를 만듭니다. 백업은 매일 밤 실행됩니다.",
    "phrase.md": "# Notes\n\nMany things are noted here. The cache is warmed on start by the agent.",
    "cache.md": "# Cache start\n\nA warmed cache starts fast. It is warmed at start.",
}


@pytest.fixture(scope="module")
def docs(index_of):
    return DocSearch.open(index_of(PAGES))


def first(docs, query, budget=300, **filters):
    return docs.search(query, budget, **filters).excerpts[0]


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("C++", "cpp.md"),
        ("c#", "csharp.md"),
        (".NET", "dotnet.md"),
        ("--dry-run", "flags.md"),
        ("v2.1", "version.md"),
        ("429", "status.md"),
        ("Retry-After", "status.md"),
        ("auth", "auth.md"),
        *(
            (spelling, "keys.md")
            for spelling in ("maxPageSize", "max-page-size", "max.page.size", "page size")
        ),
        *(
            (word, "fr/son.md")
            for word in ("equipement", "deploye", "déployer", "harmonie", "e\u0301quipements")
        ),
        ("utente", "it/ruoli.md"),
        ("Kündigung", "de/vertrag.md"),
        ("der Arbeitsvertrag", "de/vertrag.md"),
        ('"the cache is warmed on start"', "phrase.md"),
        ("Which header does the gateway send when I am being throttled?", "status.md"),
        ('gateway: [answers] AND (header^2 "', "status.md"),
    ],
)
def test_finds_the_page_first(docs, query, page):
    assert first(docs, query).url == BASE_URL + page


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("回滚", "回滚部署只需要十秒钟。"),
        ("滚", "回滚部署只需要十秒钟。"),
        ("トークン", "トークンはいつでも無効にできます。"),
        ("백업", "백업은 매일 밤 실행됩니다."),
    ],
)
def test_finds_the_sentence_that_holds_cjk_characters(docs, query, sentence):
    assert sentence in first(docs, query, 100).text


def test_says_what_it_corrected(sample):
    result = sample.search("deploymnet rollbak", 300)
    assert result.excerpts[0].title.startswith(ROLLBACK)
    assert result.notice == "Corrected: deploymnet → deployment, rollbak → rollback."


@pytest.mark.parametrize("query", ["430", "v2.7", "E4291", "TOKN"])
def test_never_corrects_a_code_or_a_number(sample, query):
    result = sample.search(query)
    assert result.excerpts == []
    assert result.text.startswith("No match.")


@pytest.mark.parametrize(
    ("query", "name"),
    [
        *(
            (words, "DELETE /projects/{projectId}")
            for words in ("supprimer un projet", "elimina progetto", "remove a project")
        ),
        *(
            (name, ROLLBACK)
            for name in ("deployment.rollback", "deployment_rollback", "deploymentRollback", ROLLBACK)
        ),
        ("POST /projects/8f3a/deployments", DEPLOY),
        ("post https://api.quayside.example/v2/projects/8f3a/deployments?x=1", DEPLOY),
        ("https://api.quayside.example/v2/projects/8f3a/deployments/77/rollback", ROLLBACK),
        ("curl -H 'Content-Type: application/json' \"$API/projects/8f3a/deployments\" -d '{}'", DEPLOY),
        (
            "curl https://api.quayside.example/v2/projects/8f3a/deployments",
            "GET /projects/{projectId}/deployments",
        ),
        ("curl -XDELETE localhost:8080/tokens/12", "DELETE /tokens/{tokenId}"),
        ("POST restore a snapshot", "POST /projects/{projectId}/backups/{backupId}/restore"),
        ("delete an env var", "DELETE /projects/{projectId}/variables/{name}"),
    ],
)
def test_finds_the_operation_first(sample, query, name):
    assert first(sample, query, 100).title.split(" (")[0] == name


@pytest.mark.parametrize(
    "query",
    [
        "domain_not_verified",
        '{"error": {"code": "domain_not_verified", "message": "Precondition failed", "id": "req_81"}}',
        "2026-01-02T10:00:00Z ERROR POST /projects/8f3a/domains/a.example/verify 412 DOMAIN_NOT_VERIFIED",
        "Error: The domain's DNS record was not found.",
    ],
)
def test_a_pasted_error_gives_its_cause_and_next_call(sample, query):
    excerpt = first(sample, query, 150)
    assert excerpt.url == "https://docs.quayside.example/errors#domain_not_verified"
    assert "DNS record was not found" in excerpt.text
    assert "call domain.verify" in excerpt.text


def test_a_how_to_question_is_not_answered_with_an_error(sample):
    def place_of_the_error(query):
        return [each.title for each in sample.search(query).excerpts].index("domain_not_verified")

    assert place_of_the_error("verify a domain") > place_of_the_error("the domain is not verified")


def test_a_foreign_article_is_not_searched_in_an_english_index(index_of):
    files = {
        "a.md": "# Delete an index\n\nIt is gone.",
        "b.md": "# Un-index\n\nTo un-index or un-rank, edit it.",
    }
    assert first(DocSearch.open(index_of(files)), "supprimer un index").title == "Delete an index"


def test_three_tool_names_give_all_three(sample):
    excerpts = sample.search("token_revoke backup_list, member_invite", 150).excerpts
    assert [each.url.rpartition("/")[2] for each in excerpts[:3]] == [
        "token.revoke",
        "backup.list",
        "member.invite",
    ]


def test_an_exact_word_outranks_a_synonym(index_of):
    files = {
        "a.md": "# Delete a widget\n\nDelete it. Delete it now.",
        "b.md": "# Remove a widget\n\nDo it now.",
    }
    docs = DocSearch.open(index_of(files))
    assert [each.title for each in docs.search("remove widget").excerpts] == [
        "Remove a widget",
        "Delete a widget",
    ]
    assert first(docs, "delete widget").title == "Delete a widget"


def test_the_reference_precedes_the_changelog(sample):
    urls = [each.url for each in sample.search("deployment.rollback reason").excerpts]
    assert urls[0].endswith("api/deployment.rollback")
    assert any("changelog" in url for url in urls[1:])


def test_a_deprecated_operation_follows_its_replacement(index_of):
    paths = {
        "/v1/widgets": {"get": {"summary": "List widgets", "deprecated": True}},
        "/v2/catalogue/widgets": {"get": {"summary": "List widgets"}},
    }
    docs = DocSearch.open(index_of({"openapi.json": json.dumps({"openapi": "3.1.0", "paths": paths})}))
    assert [each.title for each in docs.search("list widgets").excerpts] == [
        "GET /v2/catalogue/widgets",
        "GET /v1/widgets",
    ]


def test_a_name_that_is_an_ordinary_word_is_only_a_boost(index_of):
    tools = [{"name": "search", "description": "Run a query.", "inputSchema": {}}]
    files = {
        "tools.json": json.dumps(tools),
        "typos.md": "# Typo tolerance\n\nA search forgives one typo in a word.",
    }
    docs = DocSearch.open(index_of(files))
    assert first(docs, "search").title == "search"
    assert first(docs, "search typo tolerance").title == "Typo tolerance"


@pytest.mark.parametrize(
    ("query", "language"),
    [
        ("comment revoquer un jeton ?", "fr"),
        ("come posso revocare un token?", "it"),
        ("Authorization header of a token", "en"),
    ],
)
def test_a_translated_page_comes_once_in_the_language_asked(sample, query, language):
    urls = [each.url for each in sample.search(query, 4800).excerpts]
    assert any(f"/{language}/tokens/" in url for url in urls[:2])
    assert {url.split("/")[3] for url in urls if "/tokens/" in url} == {language}


@pytest.mark.parametrize(
    "query", ["how do I do the xylophone", "the of and", "?!", "comment faire le xylophone"]
)
def test_stop_words_alone_match_nothing(sample, query):
    result = sample.search(query, 4800)
    assert result.excerpts == []
    assert result.text.startswith("No match. Try")


def test_no_match_offers_near_names(sample):
    assert "Near names: member.invite" in sample.search("MMBRINVTE").text


def test_filters(sample):
    assert {each.kind for each in sample.search("token", kind="error").excerpts} == {"error"}
    assert all("/it/" in each.url for each in sample.search("token", language="it-IT").excerpts)
    assert first(sample, "token_not_found", kind="operation").kind == "operation"
    assert sample.search("token", language="de").text == "No match. Languages here: en, fr, it."


def test_versions(index_of):
    files = {f"v{n}/limits.md": f"# Limits\n\nThe quota is {n}00 calls." for n in (1, 2, 10)}
    docs = DocSearch.open(index_of({**files, "faq.md": "# Questions\n\nA quota resets daily."}))

    def pages(**filters):
        return {each.url.removeprefix(BASE_URL) for each in docs.search("quota", **filters).excerpts}

    assert pages() == {"v10/limits.md", "faq.md"}
    assert pages(version="2") == pages(version="v2") == {"v2/limits.md", "faq.md"}
    assert "Versions here: " in docs.search("quota", version="3").text


@pytest.mark.parametrize(("query", "language"), [("備份", "zh"), ("備份する", "ja"), ("API 備份", "zh")])
def test_the_script_tells_the_language_asked(index_of, query, language):
    pages = {
        "en": "Backups of the API (備份)",
        "zh": "API 備份每天執行",
        "ja": "API を備份する方法",
        "fr": "API 備份",
    }
    files = {f"{each}/backups.md": f"# {text}\n\n{text}" for each, text in pages.items()}
    assert f"/{language}/" in first(DocSearch.open(index_of(files)), query).url


def test_a_very_common_word_still_finds_what_a_rare_one_cannot(index_of):
    sections = "".join(f"## Part {n}\n\nThe widget has size {n}.\n\n" for n in range(1100))
    files = {
        "parts.md": f"# Parts\n\n{sections}",
        "zebra.md": "# Stripes\n\nA zebra is striped.",
        "errors.csv": "code,message\nE_BROKEN,The widget is broken\n",
    }
    docs = DocSearch.open(index_of(files))
    assert first(docs, "zebra widget").title == "Stripes"
    assert docs.search("zebra widget", kind="error").excerpts[0].title == "E_BROKEN"
