import pytest

from support.oort import Oort


@pytest.fixture
def oort(tmp_path):
    program = Oort(tmp_path)
    yield program
    program.close()
