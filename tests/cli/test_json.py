"""The fields of every command's `--json`, and their types. After a wanted change: `pytest --force-regen`."""

import shlex
from datetime import datetime
from pathlib import Path

from rematch_git.hosts.sandbox.bubblewrap import Bubblewrap
from rematch_git.replaying import reach
from rematch_git.rules.rule import rule_id
from rematch_git.store import clock
from tests.plain_git import commit_file
from tests.releases import frozen
from tests.shop import Shop

RELEASE = Path(__file__).parents[1] / "releases/0.1.0"  # its clone has entries and sessions of many kinds
# In this order. `!` marks those that end with 1.
COMMANDS = """
import --history {past} | audit
add no-yarn --text 'Add packages with pnpm, not yarn.' --never 'yarn add' --instead 'pnpm add'
count {yarn} | trace {yarn} | replay no-yarn --dry-run --host omp
ls | show no-yarn | show release-steps | why no-yarn | why money-in-cents | why --session session-9
log | log use-pnpm | diff main checkout | report | backtest --trials 1
load --session new | !doctor | model | decide | reflect | sync
import | proposals | accept sort-imports-name | decline small-commits | tune use-pnpm
learn 'Never edit the generated client by hand.' --no-model --yes --stems generated,client
add tabs --text 'Indent with tabs.' --paths Makefile --branch main | promote tabs
edit tabs --text 'Indent recipes with tabs.' | pin tabs | unpin tabs | retire tabs | revive tabs
add spaces --text 'Line recipes up with spaces.' --paths Justfile --replaces tabs | rollback spaces
mark --session session-12 --input 1 | unmark --session session-12 --input 1
disable use-pnpm | enable use-pnpm | approve release-steps --yes | export
!check --rev broken
trim | trim --check
expect todo --all | expect try {drafts} | expect save {drafts}
policy | policy show | policy set withhold 0.5 | policy caps | policy caps set kept_general 9
off | on | init --no-hooks --no-builtins | uninstall | demo {demo}
"""
LINES = COMMANDS.strip().replace("\n", " | ").split(" | ")


def fields(value, path=""):
    """Values are left out: sentences and commit ids change, and each command's own tests hold its facts."""
    if isinstance(value, dict) and value:
        return {field for key, inner in value.items() for field in fields(inner, f"{path}.{key}")}
    if isinstance(value, list) and value:
        return {field for inner in value for field in fields(inner, f"{path}[]")}
    return {f"{path or '.'} {'null' if value is None else type(value).__name__}"}


def test_each_command_prints_the_pinned_fields(tmp_path, monkeypatch, data_regression):
    shop = Shop(frozen.thaw(RELEASE, tmp_path), monkeypatch)
    shop.set_clock(datetime.fromisoformat(frozen.load(RELEASE / "names.json")["now"]))
    # A dry run names the machine's sandbox, if it has one.
    monkeypatch.setattr(reach, "system_sandbox", lambda: Bubblewrap("bwrap"))
    shop.git("switch", "--create", "broken")
    commit_file(shop.path, "entries/broken.yaml", "text: [\n")
    shop.git("switch", "main")
    for name, text in {
        ".omp/RULES.md": "- Never run `yarn add`.\n",
        "CLAUDE.md": "- Never force push.\n",
    }.items():
        commit_file(shop.path, name, text, "--date", clock.now().isoformat())
    files = {"demo": tmp_path / "demo", "drafts": tmp_path / "drafts.yaml"}
    expect = "{never: {run: yarn add}, when: {run: pnpm add}}"
    files["drafts"].write_text(f"- {{rule: {rule_id('Never force push.')}, expect: {expect}}}")
    for name in ("past", "yarn"):
        sample = shop.start(name=name, loaded=name != "past").call("bash", command="yarn add date")
        files[name] = shop.save(sample.reply().say("No, don't use yarn add. Use pnpm instead.").reply())
    printed = {}
    for line in LINES:
        words = [word.format(**files) for word in shlex.split(line.lstrip("!"))]
        printed[line] = sorted(fields(shop.json(*words, code=int(line[0] == "!"))))
    data_regression.check(printed, basename="fields")


def test_no_command_with_json_is_left_out():
    pinned = [f"rematch {line.lstrip('!')} " for line in LINES]
    commands = [command for command, flags in frozen.flags().items() if "--json" in flags]
    assert commands
    assert [name for name in commands if not any(line.startswith(f"{name} ") for line in pinned)] == []
