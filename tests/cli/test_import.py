from ruamel.yaml import YAML

from tests.shop import ENTRY, LESSON, TASK

RULES = "# Rules\n\n- Database migrations must be reversible.\n- Always add a changelog line.\n"
GUARD = '---\ncondition: "npm install"\nscope: tool:bash\n---\nInstall with pnpm instead.\n'


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def outcomes(shop, *sources, code=0):
    return [lesson["outcome"] for lesson in shop.json("import", *sources, code=code)["lessons"]]


def accept_first(shop):
    name = shop.json("import")["lessons"][0]["id"]
    shop.run("accept", name)
    return YAML(typ="safe").load(shop.path / f"entries/{name}.yaml")


def test_lessons_become_proposals_and_nothing_else_changes(shop):
    write(shop.path / "AGENTS.md", RULES)
    subjects = shop.subjects()
    result = shop.run("import")
    assert "2 lessons: 2 proposed." in result.stdout
    assert "AGENTS.md:3" in result.stdout
    assert "agents still read AGENTS.md" in result.stderr
    assert len(shop.json("proposals")) == 2
    assert (shop.json("ls"), shop.subjects()) == ([], subjects)
    assert (shop.git("status", "--porcelain"), (shop.path / "AGENTS.md").read_text()) == (
        "?? AGENTS.md",
        RULES,
    )


def test_importing_twice_adds_nothing_whatever_the_answer_was(shop):
    write(shop.path / "AGENTS.md", RULES + "- Photographs live in the bucket.\n")
    first, second, _ = (lesson["id"] for lesson in shop.json("import")["lessons"])
    shop.run("accept", first)
    shop.run("decline", second)
    assert outcomes(shop) == ["duplicate", "known", "known"]
    assert len(shop.json("proposals")) == 1


def test_a_copy_is_proposed_once_and_its_opposite_separately(shop):
    write(shop.path / "AGENTS.md", RULES)
    write(shop.path / "CLAUDE.md", RULES + "- Never add a changelog line.\n")
    assert outcomes(shop) == ["proposed", "proposed", "known", "known", "proposed"]


def test_a_rule_that_repeats_an_entry_is_warned_of_until_that_is_retired(shop):
    shop.add_lesson()
    write(shop.path / "AGENTS.md", f"- {LESSON}\n")
    assert f"AGENTS.md:1 repeats the entry {ENTRY}, so agents get it twice" in shop.run("import").stderr
    shop.run("retire", ENTRY)
    assert shop.run("import").stderr == f"rematch: AGENTS.md:1: the entry {ENTRY} is retired\n"


def test_an_accepted_import_names_its_source_and_no_personal_path(shop, home):
    write(
        home / ".omp/agent/rules/no-npm.md",
        GUARD.replace("instead", f"as {shop.repo.top}/docs/setup.md says"),
    )
    entry = accept_first(shop)
    assert (entry["source"], entry["text"]) == ("omp rule no-npm", "Install with pnpm as docs/setup.md says.")
    assert entry["guard"] == {"action": "block", "command": "npm install"}
    assert str(home) not in shop.git("log", "-p")


def test_an_imported_entry_is_counted_like_any_other(shop):
    write(shop.path / "AGENTS.md", "- Database migrations must be reversible.\n")
    accept_first(shop)
    shop.work("Write a database migration for orders.", "No, that migration is not reversible.")
    shop.work("Explain how the cart works.")
    assert shop.counters(shop.json("ls")[0]["id"]) == (1, 1, 0)


def test_the_gate_refuses_a_secret_at_once_and_holds_its_limits_at_accept(shop):
    secret = "sk-" + "a1B2" * 8
    write(shop.path / "AGENTS.md", RULES + f"- Call the API with {secret}.\n")
    result = shop.run("import")
    assert "AGENTS.md:5 is refused: text holds what looks like a secret" in result.stderr
    assert secret not in result.output + shop.run("import", "--json").output
    shop.run("policy", "caps", "set", "provisional_per_branch", "1")
    first, second = (proposal["id"] for proposal in shop.json("proposals"))
    shop.run("accept", first)
    assert "provisional_per_branch" in shop.run("accept", second, code=1).stderr


def test_a_store_that_fails_is_named_and_the_others_still_import(shop, home):
    write(shop.path / "AGENTS.md", RULES)
    write(home / ".omp/agent/memories/mnemopi/mnemopi.db", "no database")
    result = shop.run("import", "gone.md", "mnemopi", "AGENTS.md", code=1)
    assert "gone.md is neither a file" in result.stderr
    assert "mnemopi.db is not in a format that rematch can import" in result.stderr
    assert len(shop.json("proposals")) == 2


def test_a_path_starts_at_the_current_folder(shop):
    write(shop.path / "web/AGENTS.md", "- Components use hooks only.\n")
    (lesson,) = shop.json("import", "-C", "web", "AGENTS.md")["lessons"]
    assert lesson["source"] == "web/AGENTS.md"


def test_a_folder_is_read_without_what_git_ignores_unless_that_is_the_folder(shop):
    write(shop.path / ".gitignore", "node_modules\n")
    write(shop.path / "docs/style.md", "Photographs live in the bucket.")
    write(shop.path / "node_modules/left-pad/README.md", "Pad strings on the left.")
    assert [lesson["source"] for lesson in shop.json("import", ".")["lessons"]] == ["docs/style.md"]
    assert outcomes(shop, "node_modules") == ["proposed"]


def test_an_everyday_word_in_another_correction_does_not_count_against_an_import(shop):
    write(shop.path / "AGENTS.md", "Always run the tests after changing code.")
    accept_first(shop)
    [name] = (row["id"] for row in shop.json("ls"))
    shop.work(TASK, "No, that's wrong. Put the test in the cart folder.", times=2)
    assert shop.counters(name) == (2, 0, 0)
    shop.work(TASK, "No, that's wrong. You forgot to run tests.")
    assert shop.counters(name) == (3, 1, 0)
