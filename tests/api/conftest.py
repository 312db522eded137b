import pytest

from tests.support.sessions import six_ferry_tasks


@pytest.fixture
def ferries():
    return six_ferry_tasks()
