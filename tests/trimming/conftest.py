import pytest

from tests.trimming.project import FILES, Project


@pytest.fixture
def project(shop):
    """The shop with a committed CLAUDE.md, and the files that it names."""
    project = Project(shop)
    shop.prepare("rules to trim", lambda: project.commit(FILES))
    return project
