"""Personal tokens, kept as hashes in one JSON file."""

import hashlib
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock

from search.errors import InputError, as_input_error, did_you_mean
from search.files import read_text
from search.index.layout import sync

FORMAT_VERSION = 1
PREFIX = "dbt_"


@dataclass
class TokenRecord:
    id: str
    name: str
    # The secret is 256 random bits, so a slow hash would add nothing.
    sha256: str
    created: datetime
    expires: datetime
    revoked: bool

    @property
    def state(self) -> str:
        return "revoked" if self.revoked else "expired" if self.expires <= datetime.now(UTC) else "active"


class TokenFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._cache: tuple[object, dict[str, TokenRecord]] = None, {}

    def records(self) -> list[TokenRecord]:
        try:
            stored = orjson.loads(read_text(self.path))
            if stored["format"] > FORMAT_VERSION:
                raise InputError(
                    f"{self.path}: written by a newer version of docbudget.", "Upgrade docbudget."
                )
            return [TokenRecord(**each | _dates(each)) for each in stored["tokens"]]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{self.path}: not a token file, or a damaged one.", "Restore it or name another."
            ) from error

    def find(self, secret: str) -> TokenRecord | None:
        """Looks at the file on every call, so that a revocation holds from the next one."""
        with as_input_error(self.path, "Restore the token file."):
            status = self.path.stat()
        stamp = status.st_ino, status.st_mtime_ns, status.st_size
        if stamp != self._cache[0]:
            self._cache = stamp, {record.sha256: record for record in self.records()}
        return self._cache[1].get(_hash(secret))

    def issue(self, name: str, days: float) -> tuple[TokenRecord, str]:
        secret, now = PREFIX + secrets.token_urlsafe(32), datetime.now(UTC)
        record = TokenRecord(
            secrets.token_hex(4), name, _hash(secret), now, now + timedelta(days=days), False
        )
        with self._editing() as records:
            records.append(record)
        return record, secret

    def revoke(self, id_or_name: str) -> list[TokenRecord]:
        with self._editing() as records:
            digest = _hash(id_or_name)
            found = [each for each in records if id_or_name in (each.id, each.name) or digest == each.sha256]
            if not found:
                known = [text for each in records for text in (each.id, each.name)]
                remedy = did_you_mean(id_or_name, known) if known else "It holds none."
                raise InputError(f"{self.path}: no token has that id or name.", remedy)
            for record in found:
                record.revoked = True
        return found

    @contextmanager
    def _editing(self) -> Iterator[list[TokenRecord]]:
        path = self.path.resolve()
        partial = path.with_name(path.name + ".next")
        with as_input_error(self.path), FileLock(path.with_name(path.name + ".lock")):
            before = path.stat() if path.exists() else None
            records = self.records() if before else []
            yield records
            partial.touch(0o600)
            partial.write_bytes(
                orjson.dumps({"format": FORMAT_VERSION, "tokens": records}, option=orjson.OPT_INDENT_2)
            )
            if before:
                # The server may read it as another user than the one who edits it.
                partial.chmod(before.st_mode)
                if sys.platform != "win32" and os.geteuid() == 0:
                    os.chown(partial, before.st_uid, before.st_gid)
            sync(partial)
            partial.replace(path)


def _dates(stored: dict[str, Any]) -> dict[str, datetime]:
    return {key: datetime.fromisoformat(stored[key]).astimezone(UTC) for key in ("created", "expires")}


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
