from tests.trimming.project import MOCKS, RULES, without
from tests.trimming.test_check import have_sessions


def test_the_average_is_called_an_upper_limit_if_nothing_says_who_opens_a_page(project):
    project.commit({"CLAUDE.md": None, "AGENTS.md": RULES})
    have_sessions(project.shop, [("read", "api/main.py")])
    project.edit({"AGENTS.md": without(MOCKS) + "\nFor tests, read `tests.md`.\n", "tests.md": MOCKS})
    assert (
        '"At most" supposes that every session opens `tests.md`'
        in project.shop.run("trim", "--check", "--format", "markdown").stdout
    )
