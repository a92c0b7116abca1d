import json
import re
import shlex
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from search import DocBudgetError
from search.cli.clients import Client, connect
from tests.support import environment, write_files

DESKTOP = "Library/Application Support" if sys.platform == "darwin" else ".config"
FILES = {
    "claude-code": ".mcp.json",
    "claude-desktop": f"../home/{DESKTOP}/Claude/claude_desktop_config.json",
    "cursor": ".cursor/mcp.json",
    "vscode": ".vscode/mcp.json",
    "codex": "../home/.codex/config.toml",
}
URL = "https://docs.example.com/mcp"


def servers(client, text):
    if client == "codex":
        return tomllib.loads(text)["mcp_servers"]
    return json.loads(text)["servers" if client == "vscode" else "mcpServers"]


def command_of(server):
    return [server["command"], *server["args"]]


@pytest.mark.parametrize("client", Client)
def test_what_is_written_is_what_is_printed(docbudget, here, client):
    arguments = ["connect", client, "--index", "my index", "--profile", "full"]
    text = docbudget(*arguments)
    printed = (
        shlex.split(text)[5:] if client == "claude-code" else command_of(servers(client, text)["docbudget"])
    )
    assert printed[-5:] == ["stdio", "--index", str(here / "my index"), "--profile", "full"]
    docbudget(*arguments, "--write")
    assert command_of(servers(client, (here / FILES[client]).read_text())["docbudget"]) == printed


@pytest.mark.parametrize("theirs", ["search.py", "search/__init__.py"])
def test_the_command_works_beside_the_users_own_search(docbudget, tmp_path, sample_index, theirs):
    command = shlex.split(docbudget("connect", "claude-code", "--index", sample_index))[5:]
    elsewhere = write_files(tmp_path / "elsewhere", {theirs: "raise SystemExit('theirs')"})
    ping = '{"jsonrpc": "2.0", "id": 7, "method": "ping"}\n'
    done = subprocess.run(
        command, input=ping, cwd=elsewhere, env=environment(), capture_output=True, text=True, timeout=120
    )
    assert json.loads(done.stdout)["id"] == 7


@pytest.mark.parametrize(
    ("client", "reference"),
    [
        ("claude-code", "Bearer ${DOCBUDGET_TOKEN}"),
        ("cursor", "Bearer ${env:DOCBUDGET_TOKEN}"),
        ("vscode", "Bearer ${env:DOCBUDGET_TOKEN}"),
        ("codex", 'bearer_token_env_var = "DOCBUDGET_TOKEN"'),
    ],
)
def test_a_remote_set_up_names_the_variable_not_the_token(docbudget, here, monkeypatch, client, reference):
    monkeypatch.setenv("DOCBUDGET_TOKEN", "dbt_secret")
    arguments = ["connect", client, "--url", "https://docs.example.com", "--profile", "full"]
    docbudget("connect", client, "--write")
    docbudget(*arguments, "--write")
    printed, written = docbudget(*arguments), (here / FILES[client]).read_text()
    assert reference in written and "command" not in written
    for text in (printed, written):
        assert f"{URL}?profile=full" in text and "DOCBUDGET_TOKEN" in text and "dbt_secret" not in text
    assert "TOKEN" not in docbudget(*arguments, "--token-env", "")


def test_claude_desktop_gets_the_token_in_env_and_no_space_in_args(docbudget, here, monkeypatch):
    arguments, path = ["connect", "claude-desktop", "--url", URL], here / FILES["claude-desktop"]
    with pytest.raises(DocBudgetError, match="DOCBUDGET_TOKEN is not set"):
        docbudget(*arguments, "--write")
    monkeypatch.setenv("DOCBUDGET_TOKEN", "dbt_secret")
    assert "dbt_secret" not in docbudget(*arguments) + docbudget(*arguments, "--write")
    server = servers("claude-desktop", path.read_text())["docbudget"]
    assert server["args"] == ["-y", "mcp-remote", URL, "--header", "Authorization:${AUTH_HEADER}"]
    assert (server["env"], path.stat().st_mode & 0o77) == ({"AUTH_HEADER": "Bearer dbt_secret"}, 0)


@pytest.mark.parametrize(
    "theirs",
    [
        "",
        "{}",
        '{"theme": "é", "size": 1e999}',
        '{"mcpServers": {}}',
        '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"other": {"url": "a//b}"}\r\n\t}\r\n}\r\n',
        '{"projects": {"mcpServers": {"docbudget": 1}}, "mcpServers": {"other": {}}}',
    ],
)
def test_writing_only_adds_to_the_text(docbudget, here, theirs):
    path = write_files(here, {".mcp.json": theirs}) / ".mcp.json"
    docbudget("connect", "claude-code", "--write")
    written = path.read_bytes()
    rest = iter(written.decode())
    assert all(character in rest for character in theirs)
    config, before = json.loads(written), json.loads(theirs.encode() or "{}")
    assert config["mcpServers"].pop("docbudget")["type"] == "stdio"
    assert config == {"mcpServers": {}} | before
    docbudget("connect", "claude-code", "--write")
    assert path.read_bytes() == written


@pytest.mark.parametrize(
    ("client", "theirs"),
    [
        (
            "vscode",
            '// Mine\n{\n  "servers": { /* "docbudget": 1 */\n'
            '    "other": {"url": "http://a"}, // Too\n  },\n}\n',
        ),
        (
            "codex",
            '# Mine\nmodel = "x"  # Too\n\n[mcp_servers.other]\nurl = "http://a"\n\n[tui]\nbell = true\n',
        ),
        ("codex", '# Mine\nmcp_servers = {other = {url = "http://a"}}  # Too\n'),
        ("codex", '# Mine\nmcp_servers.other.url = "http://a"  # Too\n'),
    ],
)
def test_comments_stay(docbudget, here, client, theirs):
    path = write_files(here, {FILES[client]: theirs}) / FILES[client]
    docbudget("connect", client, "--write")
    docbudget("connect", client, "--url", URL, "--write")
    text = path.read_text()
    rest = iter(text)
    assert all(character in rest for character in theirs)
    assert text.count(URL) == 1 and "stdio" not in text
    assert client != "codex" or servers(client, text)["docbudget"]["url"] == URL


ENTRIES = {
    "jsonc": """{"servers": { // c1
  "docbudget": { // c2
    /* c3 */ "command": /* c4 */ "old", // c5
    "args": [ // c6
      "a//b", // c7
    ],
    "timeout": 5, // c8
    "env": {"A": "1" /* c9 */} // c10
  }, // c11
}}""",
    "one line": '{"servers": {"docbudget": {"command": "old" /* c1 */, "timeout": 5, "args": []}}} // c2',
    "table": """[mcp_servers.docbudget] # c1
# c2
command = "old # a" # c3
args = [ # c4
  "]", # c5
]  # c6
timeout = 5 # c7

[mcp_servers.docbudget.env] # c8
A = "1" # c9

# c10
[tui]
note = '''
[mcp_servers.docbudget]
'''""",
    "dotted": """[mcp_servers]
docbudget.command = "a" # c1
other.command = "b" # c2
"docbudget" . timeout = 5
docbudget.env.A = "1" # c3
""",
    "dotted from the top": 'mcp_servers.docbudget.timeout = 5 # c1\nmcp_servers.docbudget.url = "a"\n[tui]\n',
    "inline": '[mcp_servers]\ndocbudget = {command = "a", timeout = 5, args = [ # c1\n]} # c2\n',
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("form", ENTRIES)
def test_an_entry_in_any_form_is_replaced_and_keeps_its_comments(docbudget, here, form, newline):
    theirs = ENTRIES[form].replace("\n", newline)
    client = "vscode" if theirs.startswith("{") else "codex"
    path = write_files(here, {FILES[client]: theirs}) / FILES[client]
    for flags in ([], ["--url", URL], []):
        printed = servers(client, docbudget("connect", client, *flags))["docbudget"]
        docbudget("connect", client, *flags, "--write")
        text = path.read_text()
        assert sorted(re.findall(r"[#/*] (c\d+)", text)) == sorted(re.findall(r"c\d+", theirs))
        plain = re.sub(r",(?=\s*[]}])", "", re.sub(r"// c\d+|/\*.*?\*/", "", text))
        written = servers(client, plain if client == "vscode" else text)["docbudget"]
        assert written.pop("env", None) in (None, {"A": "1"})
        assert written == {**printed, "timeout": 5}


@pytest.mark.parametrize("client", [Client.CURSOR, Client.CODEX])
def test_commands_that_run_at_once_lose_no_entry(here, client):
    names = [f"docs{number}" for number in range(12)]
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: connect(client, URL, name=name, write=True), names))
    path = here / FILES[client]
    assert set(servers(client, path.read_text())) == set(names)
    assert [each.name for each in path.parent.iterdir()] == [path.name]


def test_the_entrys_own_settings_the_link_and_the_mode_stay(docbudget, here):
    entry = {"command": "old", "env": {"A": "1"}, "timeout": 5}
    target = write_files(here, {"dotfile": json.dumps({"mcpServers": {"docbudget": entry}})}) / "dotfile"
    target.chmod(0o640)
    (here / ".mcp.json").symlink_to(target)
    docbudget("connect", "claude-code", "--write")
    assert (
        servers("claude-code", target.read_text())["docbudget"].items()
        >= {**entry, "command": sys.executable}.items()
    )
    assert target.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("client", "theirs"),
    [
        ("cursor", '{"mcpServers": {'),
        ("cursor", "[]"),
        ("cursor", b"\xff\xfe{\x00}\x00"),
        ("claude-code", '{"mcpServers": []}'),
        ("claude-desktop", "// no comments here\n{}"),
        ("vscode", "{ /* open"),
        ("codex", "[mcp_servers"),
        ("codex", "mcp_servers = 1"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_left_alone(docbudget, here, client, theirs):
    path = write_files(here, {FILES[client]: theirs}) / FILES[client]
    before = path.read_bytes()
    with pytest.raises(DocBudgetError, match="left alone"):
        docbudget("connect", client, "--write")
    assert path.read_bytes() == before


@pytest.mark.parametrize("flags", [("--url", "docs"), ("--name", "a b"), ("--profile", "all")])
def test_bad_input_is_refused(docbudget, flags):
    with pytest.raises(DocBudgetError):
        docbudget("connect", "cursor", *flags)
