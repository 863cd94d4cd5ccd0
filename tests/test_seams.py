"""What the import contracts cannot see: a `Repository` hands its Git and its journal to every layer."""

import re
from pathlib import Path

import rematch_git

PACKAGE = Path(rematch_git.__file__).parent
GIT_CALL = re.compile(r"""(git|index|\bGit\(.*\))\.(run|text|ask|names)\(|\[\s*"git",""")
SQL = re.compile(r"journal\.(query|files)\(|\.execute(many|script)?\(")


def modules_with(pattern):
    paths = (path for path in PACKAGE.rglob("*.py") if pattern.search(path.read_text(encoding="utf-8")))
    return {path.relative_to(PACKAGE).as_posix() for path in paths}


def test_git_commands_are_spelled_only_in_the_store():
    found = modules_with(GIT_CALL)
    assert "store/revisions.py" in found
    assert {name for name in found if not name.startswith("store/")} == set()


def test_sql_is_written_only_in_the_store_and_for_a_hosts_own_database():
    found = modules_with(SQL)
    assert "store/journal.py" in found
    assert {name for name in found if not name.startswith(("store/", "hosts/"))} == {
        "importing/omp_databases.py"
    }
