import json

import pytest

from tests.tools.support import engine_of

HARD_TEXTS = {
    "emoji": " ".join(f"Step {n} 👩‍👩‍👧‍👦🇫🇷🧪." for n in range(40)) + "\n\n" + "🧬🪐" * 150,
    "cjk": "".join(f"第{n}章では、デプロイを元に戻す方法を説明します。" for n in range(40))
    + "\n\n"
    + "鬱龘" * 200,
    "table": "| Name | Use |\n|-|-|\n"
    + "".join(f"| `QX_{n}_LIMIT` | {'row ' * n}end |\n" for n in range(90)),
    "code": "Run this:\n\n```python\n"
    + "".join(f"    value_{n} = compute({n})\n" for n in range(150))
    + f"blob = '{'a1b2' * 300}'\n```\n\nDone.",
    "line": " ".join(f"word{n}" for n in range(1500)),
    "unbroken": "".join(f"{n:x}" for n in range(900)),
    "urls": " ".join(f"See `https://example.com/{n}/{'q7/' * 80}`." for n in range(4)),
    "lead-ins": "\n\n".join(f"Option {n}:" for n in range(80)),
    "special": "The text <|endoftext|> is only text. " * 40,
}


@pytest.fixture(scope="session")
def engine(sample_index):
    return engine_of(sample_index)


@pytest.fixture(params=HARD_TEXTS)
def hard_page(request):
    return request.param, HARD_TEXTS[request.param]


@pytest.fixture(scope="session")
def hard(index_of):
    """Awkward text, long titles and links, and more of everything than a list may hold."""
    paths = {
        f"/widgets{n}": {"get": {"operationId": f"widget{n}", "summary": "List widgets", "tags": ["Widgets"]}}
        for n in range(130)
    }
    paths["/search"] = {"post": {"operationId": "search", "summary": "Search 🧬 " * 90, "tags": ["Keys"]}}
    tools = [
        {"name": name, "description": "Does it.", "inputSchema": {"type": "object"}}
        for name in ("search", "key_create")
    ]
    files = {f"{name}.md": f"# Page\n\n{text}\n" for name, text in HARD_TEXTS.items()}
    files |= {
        "title.md": f"# {'Very long title 🧬 ' * 60}\n\nFirst.\n\n## {'Long heading ' * 70}\n\nSecond.\n",
        f"{'x9-' * 60}/{'y7-' * 60}.md": "# Faraway\n\nThe faraway text.\n",
        "openapi.json": json.dumps({"openapi": "3.1.0", "info": {"title": "API"}, "paths": paths}),
        "mcp-tools.json": json.dumps({"tools": tools}),
    }
    return engine_of(index_of(files))
