"""The HTTP client, with the user's headers and the environment's proxy, and the loop that it runs in."""

import asyncio
import signal
import threading
from collections.abc import Coroutine
from importlib.metadata import version
from typing import Any, TypeVar
from urllib.request import proxy_bypass

from httpx2 import URL, AsyncClient, AsyncHTTPTransport, InvalidURL

from indexer.fetch.limits import FetchError

AGENT = "docbudget"
_SILENCE_SECONDS = 30

Result = TypeVar("Result")


def new_client(url: URL, headers: dict[str, str]) -> AsyncClient:
    """It follows no redirect itself, so the headers go only where its caller sends them."""
    try:
        client = AsyncClient(
            headers={"User-Agent": f"{AGENT}/{version('docbudget')}"},
            auth=(url.username, url.password) if url.userinfo else None,
            timeout=_SILENCE_SECONDS,
            # Given a transport, the client does not read proxy variables, which it may not understand.
            transport=AsyncHTTPTransport() if proxy_bypass(url.netloc.decode()) else None,
        )
    except (ValueError, InvalidURL) as error:
        raise FetchError(
            "ALL_PROXY, HTTPS_PROXY or HTTP_PROXY is not the URL of a proxy that can be used.",
            f"Write it as http://, https://, socks5:// or socks5h://, or add {url.host} to no_proxy.",
        ) from error
    client.headers.update(headers)
    return client


def run(work: Coroutine[Any, Any, Result]) -> Result:
    """SIGTERM cancels the work, and is handled afterwards: an exit from inside a task leaves a traceback."""
    if threading.current_thread() is not threading.main_thread():
        return asyncio.run(work)
    received = []
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        task = loop.create_task(work)

        def cancel(number: int, _frame: object) -> None:
            received.append(number)
            loop.call_soon_threadsafe(task.cancel)

        async def result() -> Result:
            return await task

        previous = signal.signal(signal.SIGTERM, cancel)
        try:
            return runner.run(result())
        finally:
            signal.signal(signal.SIGTERM, previous)
            if received:
                signal.raise_signal(signal.SIGTERM)
