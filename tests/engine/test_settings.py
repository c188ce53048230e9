import pytest

from airjudge import InputError, SetupError
from airjudge.engine.native import Model, gpus
from airjudge.engine.settings import Settings, usable_cores


def test_a_container_quota_limits_the_cores(tmp_path):
    unlimited = usable_cores(tmp_path)
    (tmp_path / "cpu.max").write_text("max 100000\n")
    assert usable_cores(tmp_path) == unlimited
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    assert usable_cores(tmp_path) == 1


@pytest.mark.parametrize("wrong", [{"threads": 0}, {"context_size": 10}, {"gpu_layers": -5}])
def test_settings_that_could_abort_llama_cpp_are_refused(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        Settings(**wrong)


@pytest.mark.skipif(bool(gpus()), reason="this build has a GPU")
def test_asking_for_a_missing_gpu_is_an_error(flan_t5_base):
    with pytest.raises(SetupError, match="finds no GPU"):
        Model(flan_t5_base, Settings(gpu_layers=-1))


def test_a_cut_off_file_is_an_error_and_prints_nothing(flan_t5_base, tmp_path, capfd):
    with flan_t5_base.open("rb") as file:
        (tmp_path / "cut.gguf").write_bytes(file.read(3_000_000))
    with pytest.raises(SetupError, match=r"cut\.gguf.*llama\.cpp says"):
        Model(tmp_path / "cut.gguf")
    assert capfd.readouterr() == ("", "")
