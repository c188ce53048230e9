import pytest

from airjudge.files import home

STORE = home()
"""The real home. Weights are pulled into it once, and tests only read them."""


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("AIRJUDGE_HOME", str(folder))
    monkeypatch.delenv("AIRJUDGE_SHARED_STORE", raising=False)
    return folder


def installed(name):
    from airjudge.models.install import pull

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AIRJUDGE_HOME", str(STORE))
        return pull(name).path


@pytest.fixture(scope="session")
def flan_t5_base():
    return installed("flan-t5-base")


@pytest.fixture(scope="session")
def smollm2_135m():
    return installed("smollm2-135m")
