"""Documentation search within a token budget. These names are the whole library; modules are private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from search.errors import DocBudgetError, IndexUnavailableError, RequestError

if TYPE_CHECKING:
    from search.docsearch import DocSearch, SearchResult
    from search.pack.excerpt import Excerpt
    from search.server.app import create_app
    from search.server.embedding import add_tools

__all__ = [
    "DocBudgetError",
    "DocSearch",
    "Excerpt",
    "IndexUnavailableError",
    "RequestError",
    "SearchResult",
    "add_tools",
    "create_app",
]

# Imported on first use: the server's libraries take a second to load, and a build needs none of these.
_MODULES = {
    "DocSearch": "docsearch",
    "SearchResult": "docsearch",
    "Excerpt": "pack.excerpt",
    "add_tools": "server.embedding",
    "create_app": "server.app",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'search' has no attribute '{name}'")
    return getattr(import_module(f"search.{_MODULES[name]}"), name)
