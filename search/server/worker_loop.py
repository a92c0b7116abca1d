"""An event loop for workers that share a listening socket.

A connection stays with the worker that accepted it, and asyncio accepts all that wait. So the first worker
to wake would take a client's whole pool and leave the others idle.
"""

import asyncio
import socket
import time
from typing import Any

_PAUSE_SECONDS = 0.0002


class WorkerLoop(asyncio.SelectorEventLoop):
    async def create_server(self, *arguments: Any, **options: Any) -> asyncio.Server:
        listener = _PausingListener(fileno=options.pop("sock").detach())
        server: asyncio.Server = await super().create_server(*arguments, sock=listener, **options)
        return server


class _PausingListener(socket.socket):
    def accept(self) -> tuple[socket.socket, Any]:
        accepted = super().accept()
        # A blocking pause, because another worker may be waiting for this very core.
        time.sleep(_PAUSE_SECONDS)
        return accepted
