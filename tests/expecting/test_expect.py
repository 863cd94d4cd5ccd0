import json

import pytest

from rematch_git.expecting.pages import PAGE_BYTES
from rematch_git.rules.rule import rule_id
from rematch_git.store.committing import waiting
from tests.auditing.test_in_place import session, write

LOGGING = "Prefer the logger to the console in the application's code."
HOOKS = "Do not get around the checks, as `--no-verify` does, however late it is."
TASTE = "Keep functions small."
CONSOLE = {
    "never": {"edit": "src/**", "adds": r"console\.log\("},
    "when": {"edit": "src/**", "adds": r"logger\.\w+\("},
}
NO_VERIFY = {"never": {"run": "git commit --no-verify"}, "when": {"run": "git commit"}}
DRAFTS = [
    {"rule": rule_id(LOGGING), "expect": CONSOLE},
    {"rule": rule_id(HOOKS), "expect": NO_VERIFY},
    {"rule": rule_id(TASTE), "skip": "It takes judgement."},
]
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def rules(*texts):
    return "# Shop\n\n" + "".join(f"- {text}\n" for text in texts)


def editing(shop, text):
    return shop.save(shop.start().call("write", path="src/cart.js", content=text).reply())


def file_of(shop, drafts):
    path = shop.path.parent / "drafts.json"
    path.write_bytes(drafts if isinstance(drafts, bytes) else json.dumps(drafts).encode())
    return str(path)


def open_rules(shop):
    return [rule["text"] for rule in shop.json("expect", "todo")["rules"]]


def save(shop, drafts):
    shop.run("expect", "try", file_of(shop, drafts))
    return shop.json("expect", "save", file_of(shop, drafts))


@pytest.fixture
def ruled(shop):
    write(shop, rules(LOGGING, HOOKS, TASTE, "The shop sells socks."))
    past = [
        editing(shop, f"const a = 1\nconsole.log('{TOKEN}')\n"),
        editing(shop, "logger.info(total)\n"),
        session(shop, "git commit --no-verify -m Fix"),
    ]
    shop.run("import", "--history", *past)
    return shop


def test_todo_lists_shared_instructions_once_with_the_grammar_and_the_history(ruled):
    write(ruled, rules(TASTE), "CLAUDE.md")
    write(ruled, rules("Keep my notes tidy."), "CLAUDE.local.md", commit=False)
    assert open_rules(ruled) == [LOGGING, HOOKS, TASTE]
    text = ruled.run("expect", "todo").stdout
    assert f"{rule_id(HOOKS)} 4: {HOOKS}" in text
    assert "one of four forms" in text
    assert "| Commands: git commit 1" in text


def test_a_long_list_comes_in_pages_that_lose_no_rule(shop):
    texts = [f"Keep part {number} small, {'für große Änderungen ' * 6}too." for number in range(130)]
    write(shop, rules(*texts))
    pages = [shop.run("expect", "todo", "--page", str(number)).stdout for number in (1, 2)]
    assert "Page 1 of 2" in pages[0]
    assert all(len(page.encode()) <= PAGE_BYTES for page in pages)
    assert all("".join(pages).count(text) == 1 for text in texts)

    drafts = [
        {"rule": rule_id(text), "expect": {"never": {"run": f"{at:x>140}"}}} for at, text in enumerate(texts)
    ]
    tries = [shop.run("expect", "try", file_of(shop, drafts)).stdout for _ in range(2)]
    assert all(len(page.encode()) <= PAGE_BYTES for page in tries)
    assert all("".join(tries).count(draft["rule"]) == 1 for draft in drafts)


def test_try_shows_masked_examples_with_their_line_and_no_finding(ruled):
    first = ruled.json("expect", "try", file_of(ruled, DRAFTS))[0]
    assert first["problems"] == []
    assert [example["line"] for example in first["kept"]] == ["logger.info(total)"]
    assert [example["line"][:12] for example in first["broken"]] == ["console.log("]
    text = ruled.run("expect", "try", file_of(ruled, DRAFTS)).stdout
    assert "follow no instruction" in text
    for hidden in (TOKEN, "since", "ignored", "works", "2026"):
        assert hidden not in text + json.dumps(first)


def test_a_new_session_shows_in_the_next_try(ruled):
    ruled.run("expect", "try", file_of(ruled, DRAFTS))
    ruled.run("import", "--history", editing(ruled, "console.log(cart)\n"))
    assert len(ruled.json("expect", "try", file_of(ruled, DRAFTS))[0]["broken"]) == 2


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"rule": "r00000", "skip": "Why not."}, "there is no rule r00000"),
        ({"expect": {"never": {"edit": "src/**", "adds": "("}}}, "regular expression"),
        ({"expect": {"never": {"edit": "scr/**"}}}, "ever matched `scr/**`"),
        ({"expect": {"never": {"edit": "src/**", "adds": "^(a|aa)+$"}}}, "too slow"),
        ({"expect": {"must": {"run": "make"}}}, "lacks"),
        ({"expect": NO_VERIFY | {"enforce": "block"}}, "cannot have `enforce`"),
        ({"expect": "no console"}, "must be an object"),
        ({"skip": True}, "reason in words"),
        ({"skip": f"It needs {TOKEN}"}, "secret"),
        ({}, "exactly one of"),
    ],
)
def test_a_bad_draft_stops_no_other_in_try_and_all_in_save(ruled, fields, cause):
    ruled.run("import", "--history", editing(ruled, "a" * 60 + "!"))
    bad = {"rule": rule_id(TASTE)} | fields
    drafts, head = file_of(ruled, [bad, DRAFTS[0]]), ruled.git("rev-parse", "HEAD")
    faulty, sound = ruled.json("expect", "try", drafts)
    assert (faulty["rule"], sound["problems"], len(sound["broken"])) == (bad["rule"], [], 1)
    assert cause in faulty["problems"][0]
    assert f"{bad['rule']}: " in ruled.run("expect", "save", drafts, code=1).stderr
    assert (ruled.git("rev-parse", "HEAD"), ruled.git("status", "--porcelain"), ruled.json("ls")) == (
        head,
        "",
        [],
    )


def test_a_file_is_read_however_it_was_saved(ruled):
    as_json = json.dumps(DRAFTS[1:2], indent="\t")
    as_yaml = f"# Drafts\n- rule: {rule_id(HOOKS)}\n  expect: {json.dumps(NO_VERIFY)}\n"
    results = [
        ruled.json("expect", "try", file_of(ruled, text.replace("\n", "\r\n").encode(encoding)))
        for text in (as_json, as_yaml)
        for encoding in ("utf-8", "utf-8-sig", "utf-16")
    ]
    results.append(json.loads(ruled.run("expect", "try", "-", "--json", stdin=as_yaml).stdout))
    assert results[0][0]["broken"]
    assert all(each == results[0] for each in results)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b'[{"rule": "r1",\n "expect": {"holds": "a\\."}}]', "drafts.json:2: this is not valid JSON"),
        (b"```json\n[]\n```\n", "code fence"),
        ("- {rule: r1, skip: Größe}".encode("latin-1"), "save it as UTF-8"),
        (b" " * 1_100_000, "larger than the limit"),
    ],
    ids=["empty", "backslash", "fence", "latin-1", "large"],
)
def test_a_file_that_cannot_be_read_gets_its_cause(shop, data, cause):
    assert cause in shop.run("expect", "try", file_of(shop, data), code=1).stderr


def test_save_refuses_a_draft_that_was_changed_after_its_trial(ruled):
    ruled.run("expect", "try", file_of(ruled, DRAFTS))
    changed = [{"rule": rule_id(HOOKS), "expect": {"never": {"run": "git push"}}}]
    assert "never tried in this form" in ruled.run("expect", "save", file_of(ruled, changed), code=1).stderr


def test_one_commit_gives_every_clone_the_expectations_and_the_skips(ruled):
    assert [each["outcome"] for each in save(ruled, DRAFTS)] == ["tracked", "tracked", "skipped"]
    assert ruled.subjects()[:2] == ["rematch: track 2 rules and skip 1 rule", "Change the rules"]
    assert "Expects: never run `git commit --no-verify`" in ruled.git("log", "-1", "--format=%b")
    assert (ruled.git("status", "--porcelain"), ruled.json("check")) == ("", [])
    assert {each["outcome"] for each in save(ruled, DRAFTS)} == {"unchanged"}

    clone = str(ruled.path.parent / "clone")
    ruled.git("clone", ".", clone)
    assert ruled.json("-C", clone, "expect", "todo")["rules"] == []
    audited = ruled.json("-C", clone, "audit")["rules"]
    assert [rule["expect"] for rule in audited[:3]] == [CONSOLE, NO_VERIFY, None]


def test_a_skip_that_is_listed_twice_counts_once_and_check_finds_its_file_damaged(ruled):
    save(ruled, [DRAFTS[2], DRAFTS[2]])
    assert ruled.subjects()[0] == "rematch: skip 1 rule"
    assert ruled.json("expect", "todo")["project"]["file_endings"].count("rematch/skipped") == 0
    (path,) = ruled.path.glob(".rematch/skipped/*")
    path.write_text("skipped: [")
    assert [each["path"] for each in ruled.json("check", code=1)] == [f".rematch/skipped/{path.name}"]


def test_a_failure_half_way_leaves_nothing_behind(ruled, monkeypatch):
    write_file = waiting.write_file

    def failing(repo, path, *rest):
        if "skipped" in path:
            raise OSError(28, "No space left on device")
        return write_file(repo, path, *rest)

    monkeypatch.setattr(waiting, "write_file", failing)
    ruled.run("expect", "try", file_of(ruled, DRAFTS))
    ruled.run("expect", "save", file_of(ruled, DRAFTS), code=1)
    assert (ruled.json("ls"), ruled.git("status", "--porcelain", "--ignored")) == ([], "")


def test_a_reworded_rule_returns_with_its_old_expectation_and_keeps_its_entry(ruled):
    entry = save(ruled, DRAFTS)[0]["id"]
    write(ruled, rules(LOGGING.replace("Prefer", "Always prefer"), HOOKS, TASTE))
    (rule,) = ruled.json("expect", "todo")["rules"]
    assert (rule["reworded"], rule["drafts"]) == (True, [CONSOLE])
    (saved,) = save(ruled, [{"rule": rule["id"], "expect": CONSOLE}])
    assert (saved["outcome"], saved["id"], open_rules(ruled)) == ("changed", entry, [])
    assert (ruled.git("status", "--porcelain"), ruled.entry(entry)["rule"]["state"]) == ("", "held")


def test_a_skip_retires_a_saved_expectation_but_not_an_enforced_one(ruled):
    logging, hooks, _ = (each["id"] for each in save(ruled, DRAFTS))
    ruled.run("edit", hooks, "--enforce", "warn")
    skips = [{"rule": rule_id(text), "skip": "It misreads the rule."} for text in (LOGGING, HOOKS)]
    assert "would end the enforcement" in ruled.run("expect", "save", file_of(ruled, skips), code=1).stderr
    save(ruled, skips[:1])
    assert (ruled.entry(logging)["status"], open_rules(ruled)) == ("retired", [])
    assert [each["outcome"] for each in save(ruled, DRAFTS[:2])] == ["tracked", "unchanged"]
    assert (ruled.entry(logging)["status"], ruled.git("status", "--porcelain")) == ("provisional", "")


def test_a_draft_can_exclude_files_from_its_glob(ruled):
    def draft(*globs):
        return {"rule": rule_id(LOGGING), "expect": {"never": CONSOLE["never"] | {"edit": list(globs)}}}

    drafts = [draft("src/**", "!*.test.js"), draft("src/**", "!cart.js"), draft("!cart.js")]
    tests, cart, alone = ruled.json("expect", "try", file_of(ruled, drafts))
    assert (len(tests["broken"]), cart["broken"], cart["problems"]) == (1, [], [])
    assert "`src/**` (except `cart.js`)" in cart["expects"]
    assert "earlier glob" in alone["problems"][0]
    entry = save(ruled, drafts[:1])[0]["id"]
    assert "format: 3" in (ruled.path / f"entries/{entry}.yaml").read_text()
