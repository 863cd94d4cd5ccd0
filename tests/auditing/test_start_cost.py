from pathlib import Path

from tests.auditing.test_audit_findings import work, write_rules
from tests.auditing.test_told_by_transcript import session


def add_skill(top, name, body="Do it.", description="Use it for this job."):
    file = top / ".claude/skills" / name / "SKILL.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"---\nname: {name}\ndescription: {description}\n---\n{body}\n")
    return file


def extensions(shop):
    return {(each["kind"], each["name"]): each for each in shop.json("audit")["extensions"]}


def test_files_give_the_extensions_and_an_edit_changes_their_cost(shop):
    write_rules(shop, "- Be brief.\n", "CLAUDE.md")
    add_skill(shop.path, "deploy")
    add_skill(Path.home(), "diary")
    for name in ("commands/git/ship.md", "agents/critic.md"):
        (file := shop.path / ".claude" / name).parent.mkdir(parents=True)
        file.write_text("---\ndescription: Does one job.\n---\n")
    (shop.path / ".mcp.json").write_text('{"mcpServers": {"tracker": {}}}')
    found = extensions(shop)
    assert {key: each["owner"] for key, each in found.items()} == {
        ("skill", "deploy"): "project",
        ("skill", "diary"): "user",
        ("command", "git:ship"): "project",
        ("agent", "critic"): "project",
        ("mcp", "tracker"): "project",
    }
    assert found["mcp", "tracker"]["tokens"] is None
    add_skill(shop.path, "deploy", description="Long. " * 100)
    assert extensions(shop)["skill", "deploy"]["tokens"] > 10 * found["skill", "deploy"]["tokens"]
    shared = shop.run("audit", "--format", "markdown").stdout
    assert "deploy" in shared and "diary" not in shared
    assert "0 of 0" not in shared


def test_the_transcript_adds_plugins_and_servers_and_reading_a_skill_is_a_use(shop):
    write_rules(shop, "- Be brief.\n", "CLAUDE.md")
    add_skill(shop.path, "deploy")
    skills = {"type": "skill_listing", "content": f"- deploy: Ships.\n- kit:draw: {'Draws. ' * 100}\nMore."}
    server = {"type": "mcp_instructions_delta", "addedBlocks": ["## My.Docs\nSearch first."]}
    tools = {"type": "deferred_tools_delta", "addedLines": ["WebFetch", "mcp__My_Docs__search"]}
    session(shop, skills, server, tools, "cat .claude/skills/deploy/SKILL.md")
    found = extensions(shop)
    assert {key: (each["owner"], each["sessions"]) for key, each in found.items()} == {
        ("skill", "kit:draw"): ("user", 0),
        ("mcp", "my_docs"): ("user", 0),
        ("skill", "deploy"): ("project", 1),
    }
    assert found["skill", "kit:draw"]["tokens"] > 200


def test_a_skill_is_unused_only_after_weeks_and_if_nothing_in_use_names_it(shop):
    for name in ("idle", "named"):
        add_skill(shop.path, name)
    shop.git("add", ".claude")
    write_rules(shop, "- For releases, use the `named` skill.\n")
    work(shop, *[["ls"]] * 20)
    assert not any(each["unused"] for each in extensions(shop).values())
    shop.wait(days=15)
    work(shop, ["ls"])
    assert [name for (_, name), each in extensions(shop).items() if each["unused"]] == ["idle"]


def test_other_hosts_have_subagents_and_servers_whose_uses_are_unknown(shop):
    write_rules(shop, "- Be brief.\n")
    files = {
        ".codex/agents/a.toml": 'name = "critic"\ndescription = "Reviews."\n',
        ".codex/config.toml": "[mcp_servers.docs]\n[mcp_servers.off]\nenabled = false\n",
        ".opencode/agent/planner.md": "---\ndescription: Plans.\n---\n",
        "opencode.jsonc": '{"mcp": {"search": {},}} // ours',
        ".github/agents/tester.agent.md": "---\ndescription: Tests.\n---\n",
        ".omp/mcp.json": '{"mcpServers": []}',
    }
    for name, text in files.items():
        (file := shop.path / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    assert {key: (each["hosts"], each["sessions"]) for key, each in extensions(shop).items()} == {
        ("agent", "critic"): (["codex"], None),
        ("mcp", "docs"): (["codex"], None),
        ("agent", "planner"): (["opencode"], None),
        ("mcp", "search"): (["opencode"], None),
        ("agent", "tester"): (["copilot"], None),
    }
