"""Runs the HTTP server, in one process or several."""

import logging
import os
import socket
import tempfile
import warnings
from contextlib import ExitStack
from functools import cache

import orjson
import uvicorn
from fastapi import FastAPI
from pydantic import TypeAdapter

from search.errors import InputError, as_input_error
from search.server.app import build_app
from search.server.authentication import checked_token_file
from search.server.logs import event, log_json_to_stderr
from search.server.metrics import SHARED_FOLDER_VARIABLE
from search.server.origins import is_loopback
from search.server.rate_limits import RateLimiter
from search.server.service import Service
from search.server.settings import Settings
from search.server.signals import exit_when_told
from search.server.worker_loop import WorkerLoop

_WORKER_SETTINGS_VARIABLE = "_DOCBUDGET_WORKER_SETTINGS"
_GRACE_SECONDS = 10
# A query of 4,000 characters is up to 48 KB once it is escaped.
_LONGEST_REQUEST_HEAD = 128 * 1024


def serve(settings: Settings) -> None:
    if not (is_loopback(settings.host) or settings.limits_calls):
        raise InputError(
            f"Serving on {settings.host} would let anyone read the index, and no authentication is set up.",
            "Run `docbudget token new NAME`, set oauth_issuer, or pass --public.",
        )
    _check_address(settings)
    log_json_to_stderr()
    if settings.workers > 1:
        _check_start(settings)
    app = f"{__name__}:worker_app" if settings.workers > 1 else build_app(settings)
    access = "public" if settings.public else "open on loopback"
    access = "token required" if settings.needs_credentials else access
    event("starting", index=settings.index, access=access, workers=settings.workers)
    with ExitStack() as stack:
        if settings.workers > 1:
            os.environ[_WORKER_SETTINGS_VARIABLE] = orjson.dumps(settings).decode()
            os.environ[SHARED_FOLDER_VARIABLE] = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="docbudget-")
            )
            if not settings.redis_url and settings.limits_calls:
                event("limits_are_per_worker", logging.WARNING, remedy="Set redis_url to share them.")
        uvicorn.run(
            app,
            factory=isinstance(app, str),
            host=settings.host,
            port=settings.port,
            workers=settings.workers,
            loop=f"{__name__}:worker_loop" if settings.workers > 1 else "auto",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_GRACE_SECONDS,
            h11_max_incomplete_event_size=_LONGEST_REQUEST_HEAD,
        )


def worker_loop() -> WorkerLoop:
    """The first of our code that a worker runs."""
    exit_when_told()
    # A worker that is stopped here never serves, which is no fault.
    warnings.filterwarnings("ignore", "coroutine 'Server.serve' was never awaited")
    # Opening the index may be a long download, so it comes before uvicorn takes the signals over: its
    # handlers only leave a note for later.
    worker_app()
    return WorkerLoop()


@cache
def worker_app() -> FastAPI:
    log_json_to_stderr()
    return build_app(TypeAdapter(Settings).validate_json(os.environ[_WORKER_SETTINGS_VARIABLE]))


def _check_start(settings: Settings) -> None:
    """Makes and drops what a worker makes, so that a bad setting is one message, not a restart loop."""
    Service(settings)
    checked_token_file(settings)
    RateLimiter(settings)


def _check_address(settings: Settings) -> None:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    with as_input_error(
        f"Cannot listen on {settings.host}:{settings.port}", "Choose another --host or --port."
    ):
        socket.create_server((settings.host, settings.port), family=family).close()
