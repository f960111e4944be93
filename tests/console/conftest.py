import pytest

from tests.web.conftest import paper, town

__all__ = ["paper", "town"]


@pytest.fixture
def root(paper):
    return paper.reader("root", administrator=True)


@pytest.fixture
def mayor(town):
    return town.reader("mayor", administrator=True)
