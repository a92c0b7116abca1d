import pytest

from search.errors import DocBudgetError
from search.server.settings import Settings, load_settings
from tests.server.support import app_client
from tests.support import run


def test_defaults():
    settings = load_settings()
    assert (settings.host, settings.calls_per_minute, settings.calls_per_hour) == ("127.0.0.1", 600, 2000)


def test_flags_over_variables_over_the_file(tmp_path, monkeypatch):
    config = tmp_path / "docbudget.toml"
    config.write_text('name = "A"\n[server]\nport = 1\nworkers = 2\nheadroom = 1.5\ntokens_file = "t.json"\n')
    for name, value in {
        "PORT": "3",
        "WORKERS": "4",
        "PUBLIC": "true",
        "ALLOWED_HOSTS": "a.test, b.test",
    }.items():
        monkeypatch.setenv(f"DOCBUDGET_{name}", value)
    settings = load_settings(config, port=5, host=None)
    assert (settings.port, settings.workers, settings.headroom, settings.public) == (5, 4, 1.5, True)
    assert settings.allowed_hosts == ("a.test", "b.test")
    assert settings.tokens_file == str(tmp_path / "t.json")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("port = 1", r"under \[server\]"),
        ("[sever]", "Did you mean 'server'"),
        ("server = 1", "server"),
        ("[server]\ntoken_file = 'a'", "Did you mean 'tokens_file'"),
        ("[server]\nport = 'http'", "'port'"),
        ("[server]\nprofile = 'all'", "essential, full, research"),
        ("[server]\nheadroom = 0.5", "headroom.*equal to 1"),
        ("[server]\nfreeze_seconds = 86401", "86400"),
        ("[server]\ncalls_per_hour = 0", "greater than 0"),
        ("[server]\ntrusted_proxies = ['*']", "trusted_proxies.*network"),
        ("[server]\nallowed_origins = ['app.example.com']", "a scheme, a host"),
        ("[server]\nallowed_origins = ['https://app.example.com/docs']", "a scheme, a host"),
        ("[server]\nallowed_origins = ['https://*.example.com']", "a scheme, a host"),
        ("[server]\npublic_url = 'docs.example.com'", "public_url"),
        ("[server]\noauth_scope = 'docs'", "oauth_issuer"),
        ("[server]\noauth_issuer = 'https://id.example.com'", "oauth_audience"),
        ("[server]\npublic = true\nredis_url = 'localhost'", "redis://"),
    ],
)
def test_a_bad_setting_names_its_remedy(sample_index, tmp_path, text, message):
    (tmp_path / "docbudget.toml").write_text(text)
    with pytest.raises(DocBudgetError, match=message):
        app_client(sample_index, config=tmp_path / "docbudget.toml")


KUBERNETES = {
    "DOCBUDGET_PORT": "tcp://10.0.0.7:80",
    "DOCBUDGET_PORT_80_TCP": "tcp://10.0.0.7:80",
    "DOCBUDGET_PORT_80_TCP_PORT": "80",
    "DOCBUDGET_SERVICE_HOST": "10.0.0.7",
    "DOCBUDGET_SERVICE_PORT": "80",
    "DOCBUDGET_REDIS_PORT": "tcp://10.0.0.8:6379",
    "DOCBUDGET_REDIS_SERVICE_HOST": "10.0.0.8",
}


def test_variables_that_are_not_ours_are_ignored(monkeypatch):
    others = {
        "DOCBUDGET_TOKEN": "a",
        "DOCBUDGET_TOKEN_2": "b",
        "DOCBUDGET_URL": "c",
        "DOCBUDGET_VERSION": "1",
    }
    for name, value in (KUBERNETES | others).items():
        monkeypatch.setenv(name, value)
    assert load_settings() == Settings()


def test_a_command_runs_beside_a_kubernetes_service(tmp_path):
    assert run("search", "token", "list", cwd=tmp_path, **KUBERNETES).returncode == 0


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("DOCBUDGET_WORKERS", "many", "DOCBUDGET_WORKERS cannot be 'many'"),
        ("DOCBUDGET_PORT", "70000", "DOCBUDGET_PORT cannot be '70000'.*65535"),
        ("DOCBUDGET_REDIS_URL", "cache:6379", "DOCBUDGET_REDIS_URL cannot be 'cache:6379'.*redis://"),
        ("DOCBUDGET_PROFILE", "all", "DOCBUDGET_PROFILE cannot be 'all'"),
        ("DOCBUDGET_OAUTH_SCOPE", "docs", "DOCBUDGET_OAUTH_SCOPE needs oauth_issuer"),
        ("DOCBUDGET_OAUTH_ISUER", "https://id.test", "ISUER is not a setting.*DOCBUDGET_OAUTH_ISSUER"),
        ("DOCBUDGET_ISSUER", "https://id.test", "Did you mean DOCBUDGET_OAUTH_ISSUER"),
        ("DOCBUDGET_TOKEN_FILE", "t.json", "Did you mean DOCBUDGET_TOKENS_FILE"),
        ("DOCBUDGET_tokens_file", "t.json", "Did you mean DOCBUDGET_TOKENS_FILE"),
    ],
)
def test_a_bad_variable_is_named(monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)
    with pytest.raises(DocBudgetError, match=message):
        load_settings()


@pytest.mark.parametrize("name", ["oauth_issuer", "oauth_jwks_url", "public_url", "redis_url"])
@pytest.mark.parametrize(
    "url",
    [
        "https://ada:hunter2@127.0.0.1:1",
        "htps://ada:hunter2/x@127.0.0.1",
        "ada:hunter2@127.0.0.1",
        "https://ada:it's hunter2 x@127.0.0.1:1",
        "127.0.0.1/?password=hunter2",
    ],
)
def test_a_start_up_error_shows_no_password(sample_index, name, url):
    with pytest.raises(DocBudgetError, match=name) as raised:
        app_client(sample_index, public=True, **{name: url})
    assert "hunter2" not in str(raised.value)


def test_a_port_in_use_is_one_message(server, sample_index, tmp_path):
    result = run("search", "serve", "--index", sample_index, "--port", server.base_url.port, cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.startswith("error: Cannot listen") and result.stderr.count("\n") == 1
