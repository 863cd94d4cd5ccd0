import pytest

from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.store.file_history import FileHistory
from rematch_git.store.repository import Repository
from tests.plain_git import git


def write(shop, files):
    for name, text in files.items():
        (shop.path / name).parent.mkdir(parents=True, exist_ok=True)
        (shop.path / name).write_text(text)


def commit(shop, files):
    write(shop, files)
    shop.git("add", ".")
    shop.git("commit", "-m", "Change the rules")


def rules(shop, revision=None):
    return [(rule.source, rule.text, rule.paths) for rule in RuleFiles(shop.repo, revision).book.rules]


def test_includes_are_followed_and_apply_where_their_file_does(plain_shop):
    files = {
        "web/CLAUDE.md": "@docs/a.md\n",
        "web/docs/a.md": "Use hooks.\n\n@../../b.md @../CLAUDE.md\n",
        "b.md": "Be brief.",
    }
    write(plain_shop, files)
    assert rules(plain_shop) == [
        ("web/docs/a.md", "Use hooks.", ("web/**",)),
        ("b.md", "Be brief.", ("web/**",)),
    ]


def test_an_include_outside_the_repository_is_named_and_not_read(plain_shop):
    write(plain_shop, {"CLAUDE.md": "@../private.md\n\n@~/mine.md\n", "../private.md": "Keep this private."})
    book = RuleFiles(plain_shop.repo).book
    assert (book.rules, book.problems) == ((), ())
    assert ["private.md" in book.notes[0], "mine.md" in book.notes[1]] == [True, True]


def test_local_and_override_files_are_read_and_fixtures_are_not(plain_shop):
    names = ["AGENTS.override.md", "CLAUDE.local.md", "tests/AGENTS.md", "examples/a/CLAUDE.md"]
    write(plain_shop, dict.fromkeys([*names, "tests/fixtures/AGENTS.md"], "Be brief."))
    write(plain_shop, {".gitignore": "CLAUDE.local.md"})
    assert sorted(source for source, *_ in rules(plain_shop)) == names[:3]


@pytest.mark.parametrize(("claude_md", "tokens"), [("Be very brief.\n\n", 7), ("@AGENTS.md\n\n", 172)])
def test_a_host_pays_for_the_files_that_it_loads(plain_shop, claude_md, tokens):
    write(plain_shop, {"CLAUDE.md": claude_md, "AGENTS.md": "abc " * 100, "web/CLAUDE.md": "Use hooks."})
    book = RuleFiles(plain_shop.repo).book
    assert (book.tokens_per_session("claude-code"), book.tokens_per_session("codex")) == (tokens, 96)


def test_a_revision_is_read_with_its_links_and_includes(plain_shop):
    (plain_shop.path / "CLAUDE.md").symlink_to("AGENTS.md")
    commit(plain_shop, {"AGENTS.md": "Use pnpm.\r\n\r\n@docs/a.md\r\n", "docs/a.md": "Use tabs."})
    then = RuleFiles(plain_shop.repo).book
    plain_shop.git("rm", "-r", "docs", "CLAUDE.md")
    commit(plain_shop, {"AGENTS.md": "Use yarn."})
    assert RuleFiles(plain_shop.repo, "HEAD~").book == then
    assert [rule.text for rule in then.rules] == ["Use pnpm.", "Use tabs."]


def test_an_id_outlasts_a_move_and_a_rewrap(plain_shop):
    commit(plain_shop, {"AGENTS.md": "- Never push to main.\n"})
    write(plain_shop, {"AGENTS.md": "Use tabs.\n\n**Never** push\nto main.\n\n- Never push to main\n"})
    (old,) = RuleFiles(plain_shop.repo, "HEAD").book.rules
    _, moved, twin = RuleFiles(plain_shop.repo).book.rules
    assert old.id == moved.id != twin.id


STALE = {
    "Types are in `src/types.ts`.": ["src/types.ts"],
    "Run `npm run e2e` and `make docs`.": ["npm run e2e", "make docs"],
    "Check:\n```sh\nmake test && pnpm run e2e\ncat src/gone.ts\n```": ["pnpm run e2e"],
    "See `src/cart.ts:12`, `src/cart`, `lib/deep/` and `npm run lint`.": [],
    "Merge `origin/main` and read `acme/tool`.": [],
    "Builds land in `src/out/`.": [],
    "Create `src/orders.ts`. Never edit `src/old.ts`. Name it `src/<name>.ts` or `src/foo.ts`.": [],
    "Run `yarn tsc` and `bun run vitest`.": [],
}


@pytest.mark.parametrize(("rule", "gone"), STALE.items())
def test_only_what_is_surely_gone_is_stale(plain_shop, rule, gone):
    files = {
        "AGENTS.md": rule,
        "src/cart.ts": "",
        "lib/a.ts": "",
        "web/lib/deep/b.ts": "",
        ".gitignore": "out/",
        "Makefile": "X := 1\ntest: build\n\ttrue\n",
        "web/package.json": '{"scripts": {"lint": "eslint"}}',
    }
    write(plain_shop, files)
    assert [
        each.name for names in RuleFiles(plain_shop.repo).stale().names.values() for each in names
    ] == gone


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
def test_history_and_blame_work_with_either_hash(tmp_path, hashing):
    git(tmp_path, "init", f"--object-format={hashing}")
    for year, text in ((2020, "Use pnpm.\n"), (2021, "Use pnpm.\nUse tabs.\n")):
        (tmp_path / "AGENTS.md").write_text(text)
        git(tmp_path, "add", ".")
        git(tmp_path, "commit", "-m", "Rules", f"--date={year}-06-01T12:00:00Z")
    history = FileHistory(Repository.open(tmp_path).location)
    assert {line: at.year for line, at in history.blame("AGENTS.md").items()} == {1: 2020, 2: 2021}
    first, _ = history.versions(["AGENTS.md"])
    assert history.blob(first.blobs["AGENTS.md"]) == history.at("HEAD~").text("AGENTS.md") == "Use pnpm.\n"


def proposed(shop, markdown):
    write(shop, {"CLAUDE.md": markdown})
    return [lesson["text"] for lesson in shop.json("import")["lessons"] if lesson["outcome"] == "proposed"]


@pytest.mark.parametrize("heading", ["What gets you fired", "Kiellettyä", "Απαγορεύεται"])
def test_an_import_keeps_a_heading_that_it_does_not_know(shop, heading):
    markdown = f"# Shop\n## {heading}\n### Git\n- Push to main\n## Code style\n- Use tabs\n"
    assert proposed(shop, markdown) == [f"{heading}: Push to main", "Use tabs"]


def test_short_items_after_a_long_lead_in_are_all_imported(shop):
    lead = (
        "Every change to the storefront must carry one of these labels, so that release notes can be grouped:"
    )
    assert proposed(shop, f"{lead}\n- ui\n- api\n- db\n") == [f"{lead} ui; api; db"]
