import hashlib
import os
import shutil
import subprocess
import sys

import pytest

from airjudge.errors import SetupError
from airjudge.models import digests
from airjudge.models.listing import listing
from airjudge.models.store import locate


def status(name):
    return next(judge.status for judge in listing() if judge.name == name)


def alter_unnoticeably(path):
    """Change one byte, keeping the size, inode and modification time."""
    before = path.stat()
    path.write_bytes(path.read_bytes()[:-1] + b"\x55")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.fixture
def judge(models, t5_folder, list_in_catalogue):
    list_in_catalogue("judge", t5_folder.iterdir(), style="t5")
    models("import", t5_folder)
    return locate("judge")


@pytest.fixture
def shared(judge, store, tmp_path, monkeypatch):
    folder = shutil.move(store, tmp_path / "shared")
    shutil.move(store.with_name("models.toml"), folder)
    monkeypatch.setenv("AIRJUDGE_SHARED_STORE", str(folder))
    return folder


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("flan-t5-base", "Run: airjudge models pull flan-t5-base$"),
        ("Flan-T5-bse", "Did you mean flan-t5-base"),
        ("absent.gguf", "no file .*absent.gguf"),
        (__file__, "not a GGUF file"),
        ("/", "not a GGUF file"),
    ],
)
def test_what_cannot_be_found_says_what_to_do(model, message):
    with pytest.raises(SetupError, match=message):
        locate(model)


def test_any_gguf_opens_by_its_path(gguf_file, monkeypatch):
    monkeypatch.chdir(gguf_file.parent)
    model = locate("tiny.gguf")
    assert (model.name, model.path, model.entry) == ("tiny", gguf_file, None)
    assert model.sha256 == hashlib.sha256(gguf_file.read_bytes()).hexdigest()
    alter_unnoticeably(gguf_file)
    assert locate(gguf_file).sha256 != model.sha256


def test_the_hash_of_a_split_gguf_covers_every_part(tmp_path):
    parts = [tmp_path / f"big-0000{n}-of-00002.gguf" for n in (1, 2)]
    parts[0].write_bytes(b"GGUF 1")
    with pytest.raises(SetupError, match=parts[1].name):
        locate(parts[0])
    parts[1].write_bytes(b"GGUF 2")
    before = locate(parts[0]).sha256
    alter_unnoticeably(parts[1])
    assert locate(parts[0]).sha256 != before


def test_a_copy_of_an_installed_judge_gets_its_entry(judge, tmp_path):
    model = locate(shutil.copy(judge.path, tmp_path / "copy.gguf"))
    assert (model.name, model.entry) == ("judge", judge.entry)
    assert model.entry.calibration


def test_a_ready_gguf_gets_its_entry_without_being_installed(gguf_file, list_in_catalogue):
    list_in_catalogue("ready", [gguf_file])
    assert locate(gguf_file).entry.name == "ready"


def test_untouched_weights_are_not_read_again(judge, monkeypatch):
    monkeypatch.setattr(digests, "sha256_of", lambda path: pytest.fail("hashed again"))
    assert locate("judge") == judge


def test_changed_weights_are_refused_and_touched_ones_are_not(judge, models):
    judge.path.touch()
    assert locate("judge") == judge
    alter_unnoticeably(judge.path)
    for model in ("judge", judge.path):
        with pytest.raises(SetupError, match=r"changed since it was verified.*models pull judge"):
            locate(model)
    assert "changed since" in models("verify", status=2).stderr


def test_verify_trusts_nothing_remembered(judge, models, monkeypatch):
    assert judge.sha256 in models("verify").stdout
    monkeypatch.setattr(digests, "sha256_of", lambda path: "0" * 64)
    models("verify", "judge", status=2)
    with pytest.raises(SetupError, match="changed since"):
        locate("judge")


@pytest.mark.parametrize("content", ["", "[]", '{"version": 2}', '{"version": 1}'])
def test_an_unreadable_manifest_is_refused(judge, content):
    judge.path.with_name("manifest.json").write_text(content)
    with pytest.raises(SetupError, match=r"manifest\.json"):
        locate("judge")
    assert status("judge") == "damaged"


@pytest.mark.parametrize("change", ["quantization", "pin"])
def test_an_outdated_judge_opens_without_the_entrys_calibration(
    change, judge, t5_folder, list_in_catalogue, tmp_path
):
    if change == "pin":
        (t5_folder / "config.json").write_text("{}")
    quantization = "Q4_0" if change == "quantization" else "Q8_0"
    list_in_catalogue("judge", t5_folder.iterdir(), style="t5", quantization=quantization)
    assert (locate("judge").path, locate("judge").entry) == (judge.path, None)
    assert locate(shutil.copy(judge.path, tmp_path / "copy.gguf")).entry is None
    assert status("judge") == "outdated"


def test_a_shared_store_is_read_and_never_written(shared, judge, models):
    before = {path: path.stat().st_mtime_ns for path in [shared, *shared.rglob("*")]}
    assert locate("judge").entry == judge.entry
    assert status("judge") == "shared"
    assert models("path", "judge").stdout == f"{shared / 'judge' / 'model.gguf'}\n"
    assert "read-only shared store" in models("remove", "judge", status=2).stderr
    models("verify")
    assert {path: path.stat().st_mtime_ns for path in before} == before


def test_the_users_own_store_comes_first(shared, models, t5_folder, store):
    models("import", t5_folder)
    assert locate("judge").path.is_relative_to(store)


def test_a_home_that_cannot_be_written_only_costs_time(shared, judge, gguf_file, monkeypatch):
    monkeypatch.setenv("AIRJUDGE_HOME", str(gguf_file / "not-a-folder"))
    assert locate("judge").sha256 == judge.sha256


def test_list_and_remove(judge, models, store):
    assert "\njudge " in models("list").stdout
    assert status("judge") == "installed"
    assert "No judge is named" in models("remove", "..", status=2).stderr
    models("remove", "judge")
    assert status("judge") == "not installed"
    assert not list(store.rglob("*.gguf"))


def test_locating_imports_nothing_heavy(judge):
    code = "import sys, airjudge.models.store as s; s.locate('judge'); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"gguf", "huggingface_hub", "numpy", "filelock"} & set(run.stdout.split())
