import pytest

from airjudge.engine.native import read_header
from airjudge.models.store import installed, locate


def test_a_gguf_is_copied_under_its_name_with_its_licence(models, gguf_file, tmp_path):
    (tmp_path / "terms").write_text("Site terms")
    models("import", gguf_file, "--name", "mine", "--licence", tmp_path / "terms")
    model = locate("mine")
    assert (model.path.read_bytes(), model.entry) == (gguf_file.read_bytes(), None)
    assert model.path.with_name("LICENSE.txt").read_text() == "Site terms"


def test_a_gguf_that_the_catalogue_pins_installs_as_its_entry(models, gguf_file, list_in_catalogue):
    list_in_catalogue("ready", [gguf_file])
    models("import", gguf_file)
    assert locate("ready").entry.calibration


def test_a_folder_is_quantized_as_asked_and_keeps_its_notices(models, llama_folder):
    (llama_folder / "NOTICE").write_text("By the publisher")
    models("import", llama_folder, "--name", "mine", "--quantization", "q4_0")
    path = locate("mine").path
    assert read_header(path) == ("llama", "Q4_0")
    assert path.with_name("LICENSE.txt").read_text() == "By the publisher"


def test_only_pinned_files_decide_a_catalogue_judge(models, llama_folder, list_in_catalogue):
    list_in_catalogue("judge", llama_folder.iterdir())
    (llama_folder / "chat_template.jinja").write_text("UNPINNED")
    models("import", llama_folder)
    assert b"UNPINNED" not in locate("judge").path.read_bytes()


def test_a_folder_with_another_config_is_not_the_entry(models, t5_folder, list_in_catalogue):
    list_in_catalogue("judge", t5_folder.iterdir())
    config = t5_folder / "config.json"
    config.write_text(config.read_text().replace('token_id": 0', 'token_id": 1'))
    assert "--name" in models("import", t5_folder, status=2).stderr
    assert "not the catalogue's" in models("import", t5_folder, "--name", "judge", status=2).stderr
    assert not installed()


@pytest.mark.parametrize("name", ["../up", "Upper", ".hidden", "a/b", "x.gguf", ""])
def test_a_name_that_is_no_plain_folder_name_is_refused(name, models, gguf_file):
    assert "cannot name a judge" in models("import", gguf_file, "--name", name, status=2).stderr


def test_a_cut_off_gguf_is_refused(models, gguf_file):
    gguf_file.write_bytes(gguf_file.read_bytes()[:-100])
    assert str(gguf_file) in models("import", gguf_file, "--name", "mine", status=2).stderr
    assert not installed()


def test_other_weights_do_not_replace_a_judge(models, gguf_file, t5_folder):
    for _ in range(2):
        models("import", gguf_file, "--name", "mine")
    assert "models remove mine" in models("import", t5_folder, "--name", "mine", status=2).stderr
    assert locate("mine").path.read_bytes() == gguf_file.read_bytes()


def test_a_failed_quantization_gives_its_cause(models, llama_folder):
    result = models("import", llama_folder, "--name", "mine", "--quantization", "Q9", status=2)
    assert "Error: Unknown quantization 'Q9'" in result.stderr
    assert not installed()
