import pytest

from rematch_git.rules.files.rulebook import RuleFiles
from tests.rules.test_rulebook import commit, write

CODE = {
    "app/number.py": "def count_uses(slot):\n    return slot.uses\n",
    "app/sync.py": "def suspend_sync():\n    library_call()\n\n\ndef load_cart(user):\n    pass\n",
    "app/main.py": "open('state.json')\n",
    "state.json": "{}",
    "Shop.Examples/demo.cs": "a demo\n",
    "tools/build.sh": "make all\n",
    "settings.yaml": "cache:\n  max-age: 5\n  size: 1\n",
    "package.json": '{"scripts": {\n"e2e": "playwright",\n"lint": "eslint"\n}}',
}


def change(shop):
    shop.git("rm", "-r", "app/number.py", "state.json", "Shop.Examples")
    shop.git("mv", "tools", "scripts")
    files = {
        "app/sync.py": "def load_basket(user):\n    pass\n",
        "Shop.Examples.Core/game.cs": "a game\n",
        "settings.yaml": "cache:\n  size: 1\n",
        "package.json": '{"scripts": {\n"browser": "playwright",\n"lint": "eslint"\n}}',
    }
    write(shop, files)
    shop.git("add", ".")


@pytest.fixture
def changed(plain_shop):
    def step():
        commit(plain_shop, CODE)
        change(plain_shop)
        plain_shop.git("commit", "-m", "Tidy up")
        commit(plain_shop, {"CHANGELOG.md": "Dropped suspend_sync and number.py.\n"})

    plain_shop.prepare("tidy", step)
    return plain_shop


def stale(shop):
    return [each for names in RuleFiles(shop.repo).stale().names.values() for each in names]


CASES = {
    "`number.py`: counts the uses.": {"number.py": None},
    "The demos are in `Shop.Examples/`.": {"Shop.Examples/": None},
    "Helpers are in `tools/`.": {"tools/": "scripts/"},
    "Build:\n```sh\n./tools/build.sh --fast\n```": {"./tools/build.sh": "./scripts/build.sh"},
    "Layout:\n```\napp/\n├── main.py\n└── number.py  # uses\n```": {"number.py": None},
    "Read [the counter](app/number.py).": {"app/number.py": None},
    "Call `suspend_sync()` first.": {"suspend_sync": None},
    "Set `cache.max-age` in seconds.": {"cache.max-age": None},
    "Run `npm run e2e`.": {"npm run e2e": "npm run browser"},
    "Layout:\n```\nall/\n├── app/\n└── sibling/\n    └── tools/\n```": {},
    "Specifications go in `app/specs/`.": {},
    "Wrap `library_call()` and `useEffect` with care.": {},
    "The program keeps its place in `state.json`.": {},
    "Never call `suspend_sync()`. We removed `number.py`.": {},
    "## Removed\n\n- `number.py`": {},
    "Each resource is in `app/api/ThingName.ts`.": {},
}


@pytest.mark.parametrize(("rule", "names"), CASES.items())
def test_a_stale_name_has_the_commit_that_removed_it_and_its_new_name(changed, rule, names):
    write(changed, {"AGENTS.md": rule})
    found = stale(changed)
    assert {each.name: each.new_name for each in found} == names
    assert all(each.commit == changed.git("rev-parse", "HEAD~") for each in found)


@pytest.mark.parametrize(
    ("name", "right"),
    [("Settings.yaml", "settings.yaml"), ("./App/sync.py", "./app/sync.py"), ("Main.py", None)],
)
def test_a_path_in_the_wrong_case_is_stale_without_any_commit(changed, name, right):
    write(changed, {"AGENTS.md": f"Read `{name}` first."})
    assert [each.new_name for each in stale(changed)] == ([right] if right else [])


def test_a_later_search_sees_what_was_renamed_or_brought_back_since(changed):
    commit(changed, {"AGENTS.md": "Call `suspend_sync()`, then `load_basket()`."})
    assert [each.name for each in stale(changed)] == ["suspend_sync"]
    commit(changed, {"app/sync.py": "def load_trolley(user):\n    pass\n"})
    assert [(each.name, each.new_name) for each in stale(changed)] == [
        ("suspend_sync", None),
        ("load_basket", "load_trolley"),
    ]
    commit(changed, {"app/new.py": "def suspend_sync(): ...\n"})
    assert [(each.name, each.new_name) for each in stale(changed)] == [("load_basket", "load_trolley")]


def test_check_tells_a_change_what_it_removed_and_tells_no_later_one(shop):
    commit(shop, CODE | {"AGENTS.md": "- Call `suspend_sync()` first.\n- Helpers are in `tools/`.\n"})
    change(shop)
    assert "`tools/`, which was renamed to `scripts/` in an uncommitted" in shop.run("check").output
    shop.git("commit", "-m", "Tidy up")
    said = shop.run("check", "--base", "HEAD~", "--rev", "HEAD").output
    assert f"`suspend_sync`, which was removed in {shop.git('rev-parse', 'HEAD')[:8]}" in said
    commit(shop, {"other.py": ""})
    assert "suspend_sync" not in shop.run("check", "--base", "HEAD~", "--rev", "HEAD").output


@pytest.mark.parametrize(
    ("option", "note", "seen"),
    [
        ("--depth=1", "names that older commits removed", []),
        ("--filter=blob:none", "may miss removed identifiers", ["number.py"]),
        ("--filter=tree:0", "may miss removed files", []),
    ],
)
def test_an_incomplete_clone_says_what_it_could_not_see_and_fetches_nothing(changed, option, note, seen):
    commit(changed, {"AGENTS.md": "- Run `npm run lint` before committing.\n"})
    commit(changed, {"AGENTS.md": "- Never run `git reset`.\n- Call `suspend_sync()` in `number.py`.\n"})
    changed.git("config", "uploadpack.allowFilter", "true")
    clone = changed.beside(changed.path.parent / "clone")
    changed.git("clone", option, changed.path.as_uri(), str(clone.path))
    clone.run("init", "--no-hooks", "--no-builtins")
    packs = set(clone.path.glob(".git/objects/pack/*"))
    audit = clone.json("audit")
    assert [name for rule in audit["rules"] for name in rule["gone"]] == seen
    assert any(note in each for each in audit["notes"])
    assert set(clone.path.glob(".git/objects/pack/*")) == packs
