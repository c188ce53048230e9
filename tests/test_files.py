import os

import pytest

from airjudge import SetupError
from airjudge.files import replacing


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")

    def write():
        with replacing(path) as draft:
            draft.write_text("half")
            raise OSError(28, os.strerror(28))

    with pytest.raises(SetupError, match="No space left"):
        write()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_private_file_behind_a_link_stays_private_and_linked(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )
