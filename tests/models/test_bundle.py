import json
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from airjudge.errors import InputError, SetupError
from airjudge.models.bundle import import_bundle
from airjudge.models.store import installed, locate

# Written once by version 1 of each format. Never make them again: sites hold files like these.
FROZEN = Path(__file__).with_name("version-1")


@pytest.fixture
def exported(models, t5_folder, gguf_file, list_in_catalogue, tmp_path, private_home):
    """A bundle of "judge" and "mine", and what they were. The home is then empty again."""
    list_in_catalogue("judge", t5_folder.iterdir(), style="t5")
    models("import", t5_folder)
    models("import", gguf_file, "--name", "mine")
    list_in_catalogue("judge", t5_folder.iterdir(), style="t5", note="Added since")
    models("export", "judge", "mine", "-o", tmp_path / "judges.zip")
    judges = [locate("judge"), locate("mine")]
    shutil.rmtree(private_home)
    return tmp_path / "judges.zip", judges


def rewrite(path, changes):
    with zipfile.ZipFile(path) as bundle:
        members = {name: bundle.read(name) for name in bundle.namelist()} | changes
    with zipfile.ZipFile(path, "w") as bundle:
        for name, content in members.items():
            if content is not None:
                bundle.writestr(name, content)


def index(version=1, **judges):
    return json.dumps({"version": version, "judges": judges})


def test_a_bundle_carries_weights_entries_and_licences(exported, models, store, tmp_path):
    path, judges = exported
    models("import", path)
    assert [locate("judge"), locate("mine")] == judges
    assert "Apache License" in (store / "judge" / "LICENSE.txt").read_text()
    result = models("export", "mine", "judge", "-o", tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == path.read_bytes()
    assert "mine has no licence text" in result.stderr


def test_the_catalogue_here_outranks_a_bundles_entry(
    exported, models, t5_folder, list_in_catalogue
):
    models("import", exported[0])
    list_in_catalogue("judge", t5_folder.iterdir(), style="t5", note="Ours")
    assert locate("judge").entry.note == "Ours"
    list_in_catalogue("judge", t5_folder.iterdir(), style="t5", quantization="Q4_0")
    assert "uncalibrated" in models("import", exported[0]).stderr
    assert locate("judge").entry is None


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"../outside": "x"}, "'../outside' does not belong"),
        ({"mine/../../../outside": "x"}, "does not belong"),
        ({"bundle.json": index(**{"..": ["manifest.json", "model.gguf"]})}, "cannot name a judge"),
        ({"bundle.json": index(mine=["../../../outside"])}, "wrong files"),
        ({"bundle.json": index(version=2)}, "upgrade airjudge"),
        ({"bundle.json": None}, "no bundle.json"),
        ({"mine/model.gguf": None}, "'mine/model.gguf' is missing"),
        ({"mine/model.gguf": "GGUF"}, "recorded SHA-256"),
        ({"mine/manifest.json": "[]"}, "expected a table"),
    ],
)
def test_a_faulty_bundle_installs_nothing(changes, message, exported, models, private_home):
    rewrite(exported[0], changes)
    assert message in models("import", exported[0], status=2).stderr
    assert {path.name for path in private_home.rglob("*")} <= {"models", ".lock"}


def test_no_cut_or_flipped_byte_installs_anything_else(tmp_path, store):
    whole = (FROZEN / "bundle.zip").read_bytes()
    path = tmp_path / "damaged.zip"
    for end in range(0, len(whole), 7):
        path.write_bytes(whole[:end])
        with pytest.raises(InputError, match="Nothing was installed"):
            import_bundle(path)
    assert not installed()
    expected = {file.name: file.read_bytes() for file in (FROZEN / "store" / "frozen").iterdir()}
    for at in range(0, len(whole), 5):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x81]) + whole[at + 1 :])
        with suppress(InputError, SetupError):
            import_bundle(path)
        if folder := installed().get("frozen"):  # the byte was in a field such as a date
            assert {file.name: file.read_bytes() for file in folder.iterdir()} == expected
            shutil.rmtree(folder)


def test_one_name_that_is_taken_stops_the_whole_bundle(exported, models, t5_folder):
    models("import", t5_folder, "--name", "mine")
    assert "models remove mine" in models("import", exported[0], status=2).stderr
    assert list(installed()) == ["mine"]


def test_a_failure_on_the_last_move_undoes_the_others(exported, store, monkeypatch):
    rename = Path.rename

    def refuse_mine(source, target):
        if target == store / "mine":
            raise OSError(5, "Input/output error")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", refuse_mine)
    with pytest.raises(SetupError, match="Input/output error"):
        import_bundle(exported[0])
    assert not installed()


def test_a_damaged_judge_is_not_exported_and_the_old_bundle_stays(exported, models):
    path, judges = exported
    before = path.read_bytes()
    models("import", path)
    assert "inside a store" in models("export", "mine", "-o", judges[0].path, status=2).stderr
    judges[1].path.write_bytes(b"GGUF")
    assert "changed since" in models("export", "judge", "mine", "-o", path, status=2).stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize("kind", ["store", "bundle"])
def test_version_1_stays_readable(kind, models, monkeypatch):
    if kind == "store":
        monkeypatch.setenv("AIRJUDGE_SHARED_STORE", str(FROZEN / "store"))
    else:
        models("import", FROZEN / "bundle.zip")
    model = locate("frozen")
    assert model.path.read_bytes() == b"GGUF stand-in for weights"
    assert model.entry.calibration == {"support": {"slope": 2.0}}
