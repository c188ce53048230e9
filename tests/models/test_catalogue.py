import re

import pytest

from airjudge.errors import SetupError
from airjudge.models.catalogue import catalogue, default_judge
from airjudge.models.entry import Entry


def test_every_built_in_entry_can_be_pulled_and_the_default_is_measured():
    entries = catalogue()
    assert entries[default_judge()].measured
    for entry in entries.values():
        assert entry.repository
        assert entry.note
        assert entry.measured or not entry.agreement
        assert Entry.from_table(entry.name, entry.to_table()) == entry


def test_the_users_entry_replaces_the_sites_which_replaces_ours(
    list_in_catalogue, gguf_file, tmp_path, monkeypatch
):
    monkeypatch.setenv("AIRJUDGE_SHARED_STORE", str(tmp_path))
    list_in_catalogue("qwen3-4b", [gguf_file], folder=tmp_path, note="site")
    assert catalogue()["qwen3-4b"].note == "site"
    list_in_catalogue("qwen3-4b", [gguf_file], note="user")
    assert catalogue()["qwen3-4b"].note == "user"
    assert catalogue()["qwen3-4b"].calibration == {"support": {"slope": 2.0}}
    assert "flan-t5-base" in catalogue()


def test_a_site_can_choose_the_default(private_home):
    (private_home / "models.toml").write_text('version = 1\ndefault = "approved"')
    assert default_judge() == "approved"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "", "`version` is missing"),
        ("version = 1", "version = 2", "upgrade airjudge"),
        ("version = 1", "version = ", "line 1"),
        ("licence =", "license =", "unknown key `license`"),
        ('"chat"', '"bert"', "`style` must be"),
        ('commit = "c0', 'commit = "', "`commit` must be 40"),
        ('sha256 = "', 'sha256 = "z', "file 'tiny.gguf': `sha256` must be 64"),
        ("slope = 2", "slope = nan", "`support.slope` must be a finite number"),
        ("tiny.gguf", "tiny.bin", "either one .gguf file or"),
        ("tiny.gguf", "model.safetensors", "must pin config.json"),
        ('"judge-1.5b"', "judge-1.5b", "needs quotes"),
        ('"judge-1.5b"', '"../up"', "cannot name a judge"),
    ],
)
def test_a_faulty_site_catalogue_is_named_with_its_fault(
    old, new, message, list_in_catalogue, gguf_file, private_home
):
    list_in_catalogue("judge-1.5b", [gguf_file])
    path = private_home / "models.toml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(SetupError, match=f"{re.escape(str(path))}.*{re.escape(message)}"):
        catalogue()


def test_a_shared_store_that_is_not_mounted_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("AIRJUDGE_SHARED_STORE", str(tmp_path / "absent"))
    with pytest.raises(SetupError, match="AIRJUDGE_SHARED_STORE"):
        catalogue()
