"""Windows' refusals, imitated: no test has run on Windows itself."""

import errno
import os
import stat
import sys
import tempfile
from pathlib import Path

import pytest

from search.index.layout import current_generation
from search.releases.store import Store
from search.server.personal_tokens import TokenFile
from tests.pipeline.helpers import answer

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1" / "index"


def refuse():
    raise PermissionError(errno.EACCES, "Access is denied")


@pytest.fixture
def windows(monkeypatch, tmp_path, old):
    """After `old`, whose build imports the libraries that would look at the platform."""
    import fcntl

    real_fsync, real_unlink = os.fsync, os.unlink

    def fsync(descriptor):
        is_read_only = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
        refuse() if is_read_only or stat.S_ISDIR(os.fstat(descriptor).st_mode) else real_fsync(descriptor)

    def unlink(path, *, dir_fd=None):
        inode = os.lstat(path, dir_fd=dir_fd).st_ino
        mapped = {int(line.split()[4]) for line in Path("/proc/self/maps").read_text().splitlines()}
        refuse() if inode in mapped else real_unlink(path, dir_fd=dir_fd)

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr(os, "unlink", unlink)
    monkeypatch.setattr(os, "symlink", lambda *_, **__: refuse())
    monkeypatch.delattr(os, "geteuid")
    monkeypatch.delattr(os, "chown")
    monkeypatch.setattr(sys, "platform", "win32")


pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs /proc"),
    pytest.mark.usefixtures("windows"),
]


def test_an_index_is_built_published_and_opened(old, new, tmp_path):
    index = old.build_into(tmp_path / "index")
    assert answer(index) == old.answer
    Store(str(tmp_path / "published")).publish(current_generation(new.build_into(index)))
    assert answer(index) == answer(tmp_path / "published") == new.answer


def test_an_index_of_an_older_format_opens():
    assert answer(FORMAT_1)


def test_a_token_file_is_changed(tmp_path):
    tokens = TokenFile(tmp_path / "tokens.json")
    _, secret = tokens.issue("ada", 1)
    tokens.revoke("ada")
    assert tokens.find(secret).state == "revoked"
