"""Calls per caller, counted in memory or in Redis."""

import logging
import math
import time

from anyio import to_thread
from limits import RateLimitItemPerHour, RateLimitItemPerMinute, RateLimitItemPerSecond
from limits.errors import ConfigurationError, StorageError
from limits.storage import MemoryStorage, Storage, storage_from_string
from limits.strategies import FixedWindowRateLimiter, MovingWindowRateLimiter

from search.errors import InputError
from search.server.logs import event
from search.server.problems import HttpRefusalError
from search.server.settings import Settings

REFUSALS_BEFORE_A_FREEZE = 20
_REDIS_TIMEOUT_SECONDS = 0.5
_REDIS_RETRY_SECONDS = 2.0


class RateLimiter:
    """While Redis is down, each worker applies the limits to the calls that it sees itself."""

    def __init__(self, settings: Settings) -> None:
        self._limits = (
            RateLimitItemPerMinute(settings.calls_per_minute),
            RateLimitItemPerHour(settings.calls_per_hour),
        )
        self._tolerated = RateLimitItemPerHour(REFUSALS_BEFORE_A_FREEZE - 1, namespace="refusals")
        self._freeze = RateLimitItemPerSecond(1, settings.freeze_seconds, namespace="frozen")
        self._memory = MemoryStorage()
        self._redis = _redis(settings.redis_url) if settings.redis_url else None
        self._retry_redis_at = 0.0

    async def admit(self, caller: str) -> None:
        if self._redis and time.monotonic() >= self._retry_redis_at:
            try:
                await to_thread.run_sync(self._admit, self._redis, caller)
            except StorageError as error:
                if not self._retry_redis_at:
                    event("redis_down", logging.ERROR, reason=str(error.storage_error))
                self._retry_redis_at = time.monotonic() + _REDIS_RETRY_SECONDS
            else:
                if self._retry_redis_at:
                    event("redis_back")
                self._retry_redis_at = 0.0
                return
        self._admit(self._memory, caller)

    def _admit(self, storage: Storage, caller: str) -> None:
        windows, freezes = MovingWindowRateLimiter(storage), FixedWindowRateLimiter(storage)
        if freezes.test(self._freeze, caller):
            if all(windows.hit(limit, caller) for limit in self._limits):
                return
            if windows.hit(self._tolerated, caller):
                # The limit that lasts longest, so that a caller who waits as told is not refused again.
                stats = {limit: windows.get_window_stats(limit, caller) for limit in self._limits}
                exceeded = max(stats, key=lambda limit: (-stats[limit].remaining, stats[limit].reset_time))
                cause = f"Over the limit of {exceeded.amount} calls per {exceeded.GRANULARITY.name}."
                raise _refusal("rate_limited", cause, stats[exceeded].reset_time)
            freezes.hit(self._freeze, caller)
            windows.clear(self._tolerated, caller)
            event("caller_frozen", logging.WARNING, caller=caller, seconds=self._freeze.get_expiry())
        until = freezes.get_window_stats(self._freeze, caller).reset_time
        raise _refusal(
            "caller_frozen", f"Frozen after {REFUSALS_BEFORE_A_FREEZE} refusals in an hour.", until
        )


def _refusal(code: str, cause: str, until: float) -> HttpRefusalError:
    """The official clients do not retry on 429, but show its body."""
    wait = max(1, math.ceil(until - time.time()))
    return HttpRefusalError(
        429, code, cause, f"Wait {wait} seconds, then call again.", {"Retry-After": str(wait)}
    )


def _redis(url: str) -> Storage:
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    options = {
        "socket_timeout": _REDIS_TIMEOUT_SECONDS,
        "socket_connect_timeout": _REDIS_TIMEOUT_SECONDS,
        "retry": Retry(NoBackoff(), 1),
    }
    try:
        storage = storage_from_string(url, wrap_exceptions=True, key_prefix="docbudget", **options)  # type: ignore[arg-type]
    except (ConfigurationError, ValueError) as error:
        raise InputError("redis_url is not a Redis URL.", "Write it as redis://host:6379/0.") from error
    assert isinstance(storage, Storage)
    return storage
