import pytest

from tests.audit.guardfiles import Folder


@pytest.fixture
def folder(guardc, tmp_path):
    return Folder(guardc, tmp_path)
