import json

import pytest

from search.server.personal_tokens import TokenFile
from search.server.redaction import redacted
from tests.server.support import ACTIVE_TOKEN, SEARCH, TOKENS, bearer, serving
from tests.support import run, wait_until

RANDOM = "q7Zk2LmX9vB4nR8tW1yC5dF3gH6jP0sA2eU4"
PEM = f"-----BEGIN RSA PRIVATE KEY-----\n{RANDOM}\n{RANDOM}==\n"
# The secret is what stands between « and ».
PASTED = [
    "curl -u «ada:hunter» https://api.test fails",
    "curl -su«ada:hunter» -X POST",
    "curl --user '«ada:two words»' -v",
    "-H 'Authorization: Basic «dXNlcjpwYXNz»' gives 401",
    "sent Basic «dXNlcjpwYXNz» again",
    '-H "authorization: Token «abcdef»" -d x',
    f"Authorization: SSWS «{RANDOM}» refused",
    "Authorization: «abc123xyz» refused",
    'Authorization: Digest «username="ada", response="abc"»',
    '{"Authorization": "Bearer «opaque»", "n": 1}',
    "Bearer «abc.def_ghi» expired",
    f"Token «{RANDOM}» refused",
    '{"password": "«correct horse \\" staple»", "user": "ada"}',
    '-d "{\\"client_secret\\": \\"«abc»\\"}"',
    "{'apiKey': '«abc»'}",
    "password=«hunter2» fails",
    "password: «hunter» fails",
    "password = «p@ss;w0rd!» fails",
    "my password is «hunter2» and it fails",
    "PGPASSWORD=«hunter» psql",
    "DB_PASS=«hunter» make",
    "SECRET_KEY_BASE=«abcdef» rails s",
    "export DB_PASSWORD_PROD=«hunter» && make",
    "DB_PASSWORD_2='«two words»'",
    "PASSWORD2=«hunter» fails",
    "GITHUB_TOKEN_CI=«abcdef» fails",
    "TOKEN_PROD=«abc123def» fails",
    "API_KEYS=«abc,def» fails",
    "ENCRYPTION_KEY=«hunter» fails",
    "secret_key_base: «hunter»",
    "DB_PASSWORD ?= «hunter»",
    '{"dbPasswordProd": "«hunter»", "n": 1}',
    '{"password_confirmation": "«hunter»"}',
    "- name: DB_PASSWORD_PROD\n  value: «hunter»",
    "deploy --password-prod «hunter2» --yes",
    "ENV API_KEY_PROD «hunter2»",
    '#define WIFI_PASSWORD "«hunter2»"',
    "<passwordProd>«hunter»</passwordProd>",
    f"VAULT_SECRET_ID=«{RANDOM}» fails",
    'const apiKey: string = "«abc»";',
    'const token: string | undefined = "«abc»";',
    "private readonly clientSecretProd?: string = '«abc»'",
    'password: str = "«two words»"',
    'api_key: Optional[str] = "«abc»"',
    'password: SecretStr = SecretStr("«abc»")',
    'SECRET_KEY = b"«abc»"',
    'val apiKey: String? = "«abc»"',
    'const API_KEY: &\'static str = "«abc»";',
    'let password = String::from("«abc»");',
    'var apiKey string = "«abc»"',
    'char password[] = "«abc»";',
    'const apiKey = process.env.KEY || "«abc»"',
    f'const key: string = "«{RANDOM}»"',
    "Server=db;Pwd=«hunter»;Database=x",
    "https://api.test/v1?access_token=«abc»&page=2",
    f"https://api.test/v1?key=«{RANDOM}»&page=2",
    "X-Api-Key: «abcdef» ignored",
    "token: «abc123def» ignored",
    "deploy --token «X» --prod",
    "deploy --api-key=«abc» --prod",
    "deploy --password '«two words»' --prod",
    "mysql -u root -p«hunter» shop",
    "docker login -u ada -p «hunter» registry.test",
    f"aws configure set aws_secret_access_key «{RANDOM}»",
    "-H 'Cookie: «sid=abc; theme=dark»' -v",
    "curl -b «sid=abc»",
    "git clone https://«abcdef»@git.test/a.git",
    "postgres://«ada:p@ss/word»@db.test/shop",
    "Cookie: «abc123def456» ignored",
    'requests.get(url, auth=("ada", "«hunter»"))',
    "HTTPBasicAuth('ada','«hunter»')",
    "http -a «ada:hunter» api.test",
    "CREATE USER ada WITH PASSWORD '«hunter»';",
    "CREATE USER ada IDENTIFIED BY '«hunter»';",
    "machine api.test login ada password «hunter2»",
    '{"name":"DB_PASSWORD","value":"«hunter»"}',
    "- name: DB_PASSWORD\n  value: «hunter»",
    'headers.set("X-Api-Key", "«abcdef»")',
    'headers.set("Authorization", "Bearer «abcdef»")',
    'password = """«hunter»"""',
    f"/callback?code=«{RANDOM}»&state=x",
    *(f"why is «{prefix}{'x' * 24}» refused" for prefix in ("sk-", "sk-proj-", "glpat-", "xoxb-")),
    "<password>«hunter»</password>",
    f"«{PEM}-----END RSA PRIVATE KEY-----» is refused",
    f"cannot load «{PEM}»",
    *(
        f"why is «{prefix}{RANDOM}» refused"
        for prefix in ("ghp_", "sk-", "sk_live_", "xoxb-", "glpat-", "AIza")
    ),
    "why is «AKIA" + "A1B2" * 4 + "» refused",
    "why is «eyJhbGciOiJIUzI1NiJ9.e30.abc» refused",
    "why is «dbt_abc» refused",
]
QUESTIONS = [
    "primary key: deployment_id",
    "partition key: userId2024",
    "sort key=created_at",
    "reset password: how does it work",
    "error: token: expired",
    "basic authentication.",
    "Authorization: Bearer header missing",
    "bearer token-based authentication",
    "what does the --token flag do",
    "--password-stdin example",
    "max_tokens=4096",
    "max_tokens=1000000 tokenBudget=1200",
    "PASSWORD_MIN=8 SECRET_SCANNING=off",
    "POSTGRES_PASSWORD_FILE=/run/secrets/db",
    'token_type: "bearer", tokenUrl: "https://id.test/oauth2/token"',
    "secretName: tls-2024",
    "ACCESS_TOKEN_EXPIRE_MINUTES=30",
    'tokenizer = "o200k_base", author = "ada"',
    "passwordless: enabled",
    "function connect(apiKey: string)",
    "secrets: inherit",
    "token o200k_base",
    "secret GetSecretValueCommand",
    "docker run -u 1000:1000 image",
    "git push -u origin main",
    "https://docs.test:8443/users/@me",
    "ssh://git@git.test/a.git",
    "cookie: SameSite attribute",
    "sk-learn-compatible-estimators",
    "API key is invalid",
    'required: ["password", "email"]',
    "password policy for sha256 hashes",
    "/errors?code=rate_limited",
]


@pytest.mark.parametrize("marked", PASTED)
def test_a_credential_goes_and_the_rest_stays(marked):
    before, secret, after = marked.replace("»", "«").split("«")
    assert redacted(before + secret + after) == f"{before}[redacted]{after}"


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_question_about_credentials_stays_whole(question):
    assert redacted(question) == question


def test_what_callers_send_reaches_logs_and_terminals_as_harmless_text(sample_index, tmp_path):
    log, query = tmp_path / "queries.jsonl", "zzqq\x1b[2J\x9b\u202ezzqq\u2028\x7fzzqq"
    with serving(sample_index, folder=tmp_path, DOCBUDGET_QUERY_LOG=log) as server:
        for each in (query, "password=hunter2"):
            server.get("/v1/search", params={"query": each}).raise_for_status()
        server.get("/v1/%1B%C2%9B%E2%80%AE/password=hunter2")
    shown = [run("search", "misses", log, *flags).stdout for flags in ([], ["--json"])]
    for text in (log.read_text(), server.log.read_text(), *shown):
        assert text.replace("\n", "").isprintable()
        assert "202e" in text and "hunter2" not in text
    assert json.loads(log.read_text().split("\n")[0])["query"] == query


def test_a_request_is_logged_under_its_tokens_id(sample_index):
    with serving(sample_index, DOCBUDGET_TOKENS_FILE=TOKENS) as server:
        server.get(SEARCH, headers=bearer(ACTIVE_TOKEN))
        wait_until(lambda: server.events("request"))
        assert server.events("request")[0]["caller"] == f"token:{TokenFile(TOKENS).find(ACTIVE_TOKEN).id}"
        assert ACTIVE_TOKEN not in server.log.read_text()
