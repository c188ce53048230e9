import pytest

from airjudge.files import home
from airjudge.models import catalogue
from airjudge.models.install import pull

STORE = home()
"""The real home. Weights are pulled into it once, and tests only read them."""


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("AIRJUDGE_HOME", str(folder))
    monkeypatch.delenv("AIRJUDGE_SHARED_STORE", raising=False)
    return folder


def installed(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AIRJUDGE_HOME", str(STORE))
        return pull(name).path


@pytest.fixture(scope="session")
def flan_t5_base():
    return installed("flan-t5-base")


@pytest.fixture(scope="session")
def smollm2_135m():
    return installed("smollm2-135m")


@pytest.fixture(scope="session")
def default_judge():
    return installed(catalogue.default_judge())


@pytest.fixture
def shared_store(flan_t5_base, smollm2_135m, default_judge, monkeypatch):
    """Lets a test, and the processes that it starts, find the judges by name."""
    monkeypatch.setenv("AIRJUDGE_SHARED_STORE", str(STORE / "models"))
