"""The files of a store: in a folder, or in an S3-compatible bucket.

Both raise `OSError`, and `FileNotFoundError` for a missing name. A write is atomic.
"""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from search.errors import IndexUnavailableError
from search.index.layout import sync
from search.terminal import without_credentials

# Large, because after each chunk a busy server makes the reloading thread wait for the GIL.
CHUNK_BYTES = 1 << 20


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, source: Path, name: str) -> None:
        target = self._root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".partial-{secrets.token_hex(8)}")
        try:
            shutil.copyfile(source, partial)
            sync(partial)
            partial.replace(target)
            sync(target.parent)
        finally:
            partial.unlink(missing_ok=True)

    def get(self, name: str, target: Path) -> None:
        shutil.copyfile(self._root / name, target)

    def names(self, folder: str) -> list[str]:
        return [f"{folder}/{path.name}" for path in (self._root / folder).glob("*")]

    def remove(self, name: str) -> None:
        (self._root / name).unlink(missing_ok=True)


class Bucket:
    """The endpoint and credentials come from the usual `AWS_*` variables and files."""

    def __init__(self, url: str) -> None:
        try:
            import boto3
            from botocore.config import Config
        except ImportError as error:
            raise IndexUnavailableError(
                f"{url}: S3 support is not installed.", "Install docbudget with its s3 extra."
            ) from error
        self._bucket, _, prefix = url.removeprefix("s3://").partition("/")
        self._prefix = prefix.strip("/") and prefix.strip("/") + "/"
        with _as_os_errors():
            config = Config(connect_timeout=5, read_timeout=30, retries={"total_max_attempts": 2})
            self._client: Any = boto3.session.Session().client("s3", config=config)

    def put(self, source: Path, name: str) -> None:
        with _as_os_errors():
            self._client.upload_file(str(source), self._bucket, self._prefix + name)

    def get(self, name: str, target: Path) -> None:
        with _as_os_errors(), target.open("wb") as file:
            body = self._client.get_object(Bucket=self._bucket, Key=self._prefix + name)["Body"]
            shutil.copyfileobj(body, file, CHUNK_BYTES)

    def names(self, folder: str) -> list[str]:
        with _as_os_errors():
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=f"{self._prefix}{folder}/"
            )
            return [
                item["Key"].removeprefix(self._prefix) for page in pages for item in page.get("Contents", ())
            ]

    def remove(self, name: str) -> None:
        with _as_os_errors():
            self._client.delete_object(Bucket=self._bucket, Key=self._prefix + name)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        yield
    # A malformed endpoint is a bare ValueError.
    except (Boto3Error, BotoCoreError, ClientError, ValueError) as error:
        # Such an endpoint may hold a password in any form. A traceback would show the cause's text too.
        message = without_credentials(re.sub(r"(?s)(?<=Invalid endpoint):.*", "", str(error)))
        raise (FileNotFoundError if "NoSuchKey" in message else OSError)(message) from None
