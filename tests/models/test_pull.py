import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from airjudge.engine import native
from airjudge.errors import InputError, SetupError
from airjudge.models import build
from airjudge.models.catalogue import catalogue
from airjudge.models.install import pull
from airjudge.models.staging import downloads_of
from airjudge.models.store import installed


@pytest.fixture
def ready(hub, gguf_file, list_in_catalogue):
    """The bytes of "ready", a GGUF on the hub."""
    hub.publish(gguf_file)
    list_in_catalogue("ready", [gguf_file])
    return gguf_file.read_bytes()


@pytest.fixture
def raw(hub, t5_folder, list_in_catalogue):
    """The files of "raw", safetensors on the hub."""
    files = list(t5_folder.iterdir())
    hub.publish(*files)
    list_in_catalogue("raw", files, style="t5")
    return files


def leave_part(content):
    downloads_of("ready").mkdir(parents=True)
    (downloads_of("ready") / catalogue()["ready"].files["tiny.gguf"].sha256).write_bytes(content)


def interrupt(*arguments):
    raise KeyboardInterrupt


def test_a_gguf_is_downloaded_once_and_without_telemetry(ready, hub):
    model = pull("ready")
    assert model.path.read_bytes() == ready
    assert pull("ready") == model
    assert len(hub.requests) == 1
    assert sys.modules["huggingface_hub.constants"].HF_HUB_DISABLE_TELEMETRY


def test_safetensors_are_converted_and_nothing_else_is_left(raw, store):
    model = pull("raw")
    assert native.read_header(model.path) == ("t5", "Q8_0")
    assert model.entry == catalogue()["raw"]
    left = {path.name for path in store.rglob("*") if path.is_file()}
    assert left - {".lock"} == {"model.gguf", "manifest.json", "LICENSE.txt"}


def test_without_a_name_the_default_is_pulled(ready, models, private_home):
    path = private_home / "models.toml"
    path.write_text('default = "ready"\n' + path.read_text())
    result = models("pull")
    assert (result.stdout, list(installed())) == ("", ["ready"])
    assert "Downloading ready" in result.stderr


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_an_interrupted_download_resumes(ready, hub, honours_ranges):
    hub.honours_ranges = honours_ranges
    leave_part(ready[:1000])
    assert pull("ready").path.read_bytes() == ready
    assert [headers["Range"] for _, headers in hub.requests] == ["bytes=1000-"]


def test_a_spoilt_part_is_downloaded_again(ready):
    leave_part(b"x" * 1000)
    assert pull("ready").path.read_bytes() == ready


def test_a_dropped_connection_is_tried_again(ready, hub):
    hub.drop_next = True
    assert pull("ready").path.read_bytes() == ready
    assert len(hub.requests) == 2


@pytest.mark.parametrize("name", ["ready", "raw"])
def test_finished_downloads_outlive_an_interrupt(name, hub, monkeypatch, request):
    request.getfixturevalue(name)
    with monkeypatch.context() as patch:
        patch.setattr(build, "finish", interrupt)
        with pytest.raises(KeyboardInterrupt):
            pull(name)
    assert not installed()
    hub.requests.clear()
    assert pull(name).entry
    assert not hub.requests


def test_a_wrong_hash_installs_and_keeps_nothing(ready, hub):
    hub.files["tiny.gguf"] = ready[:-1] + b"\x55"
    with pytest.raises(SetupError, match="not the file that the catalogue pins"):
        pull("ready")
    assert not installed()
    assert not list(downloads_of("ready").iterdir())


def test_a_file_that_the_hub_lacks_gives_one_line(ready, hub, models):
    hub.files.clear()
    _, error = models("pull", "ready", status=2).stderr.splitlines()
    assert "tiny.gguf of site/judge: the hub answered HTTP 404" in error


def test_a_hub_that_is_down_gives_one_line(ready, hub, models, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    hub.shutdown()
    hub.server_close()
    _, error = models("pull", "ready", status=2).stderr.splitlines()
    assert "Cannot download tiny.gguf" in error


def test_free_disk_is_checked_before_any_download(ready, hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=100))
    with pytest.raises(SetupError, match=r"free disk.*AIRJUDGE_HOME"):
        pull("ready")
    assert not hub.requests


def test_a_disk_that_fills_midway_is_named_as_the_cause(ready, monkeypatch):
    def fill(*arguments, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("huggingface_hub.file_download.http_get", fill)
    with pytest.raises(SetupError, match=r"Cannot change the store.*No space left"):
        pull("ready")


def test_two_pulls_at_once_download_once(ready, hub):
    command = [sys.executable, "-m", "airjudge", "models", "pull", "ready"]
    processes = [subprocess.Popen(command) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(hub.requests) == 1


def test_a_damaged_judge_is_replaced(ready):
    pull("ready").path.write_bytes(b"GGUF")
    assert pull("ready").path.read_bytes() == ready


def test_an_outdated_judge_is_replaced(raw, list_in_catalogue):
    pull("raw")
    list_in_catalogue("raw", raw, style="t5", quantization="Q4_0")
    assert native.read_header(pull("raw").path).quantization == "Q4_0"


def test_an_imported_judge_is_not_lost_to_a_new_entry_of_its_name(
    ready, models, t5_folder, private_home
):
    models("import", t5_folder, "--name", "mine")
    path = private_home / "models.toml"
    path.write_text(path.read_text().replace("ready", "mine"))
    with pytest.raises(InputError, match="airjudge models remove mine"):
        pull("mine")


def test_an_unknown_name_or_one_on_no_hub_is_not_requested(hub, gguf_file, list_in_catalogue):
    list_in_catalogue("local", [gguf_file], repository="")
    with pytest.raises(SetupError, match="Run: airjudge models import"):
        pull("local")
    with pytest.raises(SetupError, match="Did you mean local"):
        pull("locl")
    assert not hub.requests
