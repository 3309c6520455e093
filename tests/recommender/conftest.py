import pytest

from recommender.demo.invented_log import InventedLog
from recommender.methods.engine import Dataset
from recommender.methods.events import encode_log


@pytest.fixture
def write(tmp_path):
    def write(*lines, name="log.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_text("".join(f"{line}\n" for line in lines), encoding)
        return path

    return write


@pytest.fixture(scope="session")
def invented():
    log = InventedLog(3_000, destinations=12, clusters=12, booking_share=0.2)
    return Dataset(*encode_log(log.chunks()), {})


@pytest.fixture(autouse=True)
def small_training(monkeypatch):
    """The same steps on less data, so that the tests stay quick."""
    monkeypatch.setattr("recommender.methods.svm.SAMPLE_SIZE", 150)
    monkeypatch.setattr("recommender.methods.ensemble.FOLDS", 2)
    monkeypatch.setattr("recommender.methods.stack._ROUNDS", 10)
    monkeypatch.setattr("recommender.methods.stack._NETWORKS", 2)
    monkeypatch.setattr("recommender.methods.stack._FEWEST_TO_CORRECT", 400)
