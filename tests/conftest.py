import uuid

import pytest


@pytest.fixture(autouse=True, scope="session")
def state_folder(tmp_path_factory):
    """No test, and no server that one starts, changes which folder the user opened last."""
    folder = tmp_path_factory.mktemp("state")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FEATLAB_STATE_DIR", str(folder))
        yield folder


@pytest.fixture(autouse=True)
def _no_folder_opened_yet(state_folder, monkeypatch):
    monkeypatch.setenv("FEATLAB_STATE_DIR", str(state_folder / uuid.uuid4().hex))
