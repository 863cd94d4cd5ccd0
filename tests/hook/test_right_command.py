import pytest

BAN = ["--never", "python", "--instead", "run:.venv/bin/python", "--enforce", "block"]


@pytest.mark.parametrize(
    ("command", "is_blocked"),
    [
        ("python -m pytest | tail", True),
        ("/usr/bin/python a.py", True),
        (".venv/bin/python -m pytest", False),
        ("cd web && ../.venv/bin/python a.py", False),
        ("source .venv/bin/activate && python a.py", False),
        ("uv run python a.py", False),
    ],
)
def test_a_ban_on_a_program_spares_the_copy_that_it_asks_for_and_names_it(
    shop, ask_hook, command, is_blocked
):
    shop.run("add", "no-python", "--personal", "--text", "Use the environment.", *BAN)

    reply = ask_hook("PreToolUse", tool_name="Bash", tool_input={"command": command})

    assert bool(reply) is is_blocked
    assert ("instead, run `.venv/bin/python`" in str(reply)) is is_blocked


def test_a_personal_entry_is_enforced_counted_and_decided_in_a_linked_worktree(shop, ask_hook, tmp_path):
    shop.git("worktree", "add", "--quiet", "-b", "other", str(tmp_path / "other"))
    other, wrong = shop.beside(tmp_path / "other"), {"command": "python a.py"}
    other.run("load")
    shop.run("add", "no-python", "--personal", "--text", "Use the environment.", *BAN)

    assert ask_hook("PreToolUse", tool_name="Bash", tool_input=wrong, cwd=str(other.path))
    for _ in range(4):
        other.run("count", other.save(other.start().call("bash", command=".venv/bin/python a.py").reply()))
    other.run("sync")

    assert shop.entry("no-python")["status"] == "kept"
    assert "python" not in shop.git("log", "--all", "--patch") + other.git("status", "--porcelain")
