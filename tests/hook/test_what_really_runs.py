"""The transcript can know more about a call than the hook is told."""

# ruff: noqa: F811
import json

from tests.hook.test_enforcement import COMMIT, LINT, ORDER, enforcing  # noqa: F401


def test_the_transcript_tells_in_which_folder_a_command_is_to_run(enforcing):
    agent = enforcing({"never": {"run": "npm", "outside": "site"}})
    assert agent.run("npm install")
    use = {"type": "tool_use", "id": "x", "name": "Bash", "input": {"command": "npm ci", "workdir": "site"}}
    agent.write("assistant", [use])
    assert not agent.tries("npm ci")


def test_the_command_that_a_hosts_hook_put_in_place_is_the_one_that_ran(enforcing):
    agent = enforcing(ORDER)
    agent.edit()
    agent.asks, key = False, f"call{agent.rows}"
    agent.run("lint", result=False)
    reply = json.dumps({"hookSpecificOutput": {"updatedInput": {"command": LINT}}})
    hook = {"type": "hook_success", "hookEvent": "PreToolUse", "toolUseID": key, "stdout": reply}
    agent.write("attachment", "", attachment=hook)
    agent.write("user", [{"type": "tool_result", "tool_use_id": key, "content": "ok"}])
    assert not agent.tries(COMMIT)
