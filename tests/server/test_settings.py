import pytest

from search.errors import DocBudgetError
from search.server.settings import load_settings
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
        ("[server]\nheadroom = 0.5", "from 1 to 2"),
        ("[server]\nfreeze_seconds = 86401", "24 hours"),
        ("[server]\ncalls_per_hour = 0", "above 0"),
        ("[server]\ntrusted_proxies = ['*']", "addresses or networks"),
        ("[server]\noauth_scope = 'docs'", "oauth_issuer"),
        ("[server]\noauth_issuer = 'https://id.example.com'", "oauth_audience"),
        ("[server]\npublic = true\nredis_url = 'localhost'", "redis://"),
    ],
)
def test_a_bad_setting_names_its_remedy(sample_index, tmp_path, text, message):
    (tmp_path / "docbudget.toml").write_text(text)
    with pytest.raises(DocBudgetError, match=message):
        app_client(sample_index, config=tmp_path / "docbudget.toml")


def test_a_port_in_use_is_one_message(server, sample_index, tmp_path):
    result = run("search", "serve", "--index", sample_index, "--port", server.base_url.port, cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.startswith("error: Cannot listen") and result.stderr.count("\n") == 1
