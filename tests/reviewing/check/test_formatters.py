import json
import os
import subprocess
from datetime import datetime
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.plain_git import write
from tests.releases import frozen
from tests.shop import Shop

TESTS = Path(__file__).parents[2]
TOOLS = Path(os.environ.get("FORMATTERS", TESTS.parent / ".tools/formatters"))


def reformat(top):
    """As a formatter that heeds no comment would: other quotes, indents, brackets and line breaks."""
    yaml = YAML()
    yaml.width, yaml.explicit_start = 50, True
    yaml.indent(mapping=4, sequence=6, offset=4)
    for file in top.rglob("*.yaml"):
        lines = [line for line in file.read_text().splitlines(keepends=True) if not line.startswith("#")]
        yaml.dump(yaml.load("".join(lines)), file)


def errors(shop, *options, code=0):
    return [found["path"] for found in shop.json("check", *options, code=code) if found["level"] == "error"]


def test_reformatted_files_stay_valid_without_any_history_but_a_changed_value_does_not(shop):
    shop.add_lesson()
    shop.work(times=4)
    before = shop.json("ls")
    reformat(shop.path)
    shop.git("checkout", "--orphan", "squashed")
    shop.git("commit", "-am", "All in one")
    assert (errors(shop), shop.json("ls")) == ([], before)

    [keep] = shop.path.glob("entries/*/*-kept-*.yaml")
    keep.write_text(keep.read_text().replace("with pnpm", "with yarn"))
    assert errors(shop, code=1) == [keep.relative_to(shop.path).as_posix()]


@pytest.mark.parametrize("release", sorted(TESTS.glob("releases/[0-9]*")), ids=lambda folder: folder.name)
def test_an_earlier_releases_files_stay_valid_when_reformatted(release, tmp_path, monkeypatch):
    shop = Shop(frozen.thaw(release, tmp_path), monkeypatch)
    shop.set_clock(datetime.fromisoformat(frozen.load(release / "names.json")["now"]))
    before = shop.json("ls")
    reformat(shop.path)
    shop.git("add", "--update")
    assert errors(shop, "--staged") == []
    shop.git("commit", "--no-verify", "-m", "Format")
    assert (errors(shop), shop.json("ls")) == ([], before)


def test_a_reformatted_export_is_still_up_to_date(shop):
    shop.add_lesson()
    shop.work(times=4)
    shop.run("export", "--to", "agents-md")
    file = shop.path / "AGENTS.md"
    formatted = file.read_text().replace("\n- ", "\n\n* ").replace("pnpm. npm", "pnpm.\n  npm")
    file.write_text(formatted)
    shop.run("export", "--to", "agents-md")
    assert file.read_text() == formatted

    file.write_text(formatted.replace("Add and", "Never"))
    shop.run("export", "--to", "agents-md")
    assert "Never" not in file.read_text()


@pytest.mark.real
def test_real_formatters_find_nothing_to_change(shop, tmp_path):
    shop.git("rm", "package.json")  # not rematch's
    shop.git("commit", "-m", "Remove it")
    shop.run("init", "--no-hooks", "--ci", "github")
    shop.run("init", "--no-hooks", "--ci", "gitlab")
    text = 'Say "linted" after _each_ run of `make lint`, in snake_case, ' + "and at length " * 9
    shop.run("add", "lint", "--text", text, "--must", "make lint", "--before", "git commit")
    shop.add_lesson()
    shop.work(times=4)
    shop.run("policy", "set", "domains.web", "web/**")
    shop.run("export", "lint", "--to", "agents-md")
    modules = TOOLS / "node_modules"
    plugins = [str(modules / name / "plugin.wasm") for name in ("dprint-plugin-yaml", "@dprint/markdown")]
    dprint = write(tmp_path, "dprint.json", json.dumps({"plugins": plugins}))
    files = shop.git("ls-files").splitlines()
    for command in (
        [modules / ".bin/prettier", "--check", "."],
        [modules / ".bin/prettier", "--check", "--single-quote", "--prose-wrap=always", "."],
        [modules / ".bin/biome", "format", "."],
        [modules / ".bin/dprint", "check", "--config", dprint],
        [TOOLS / "yamlfmt/bin/yamlfmt", "-lint", "."],
        [TOOLS / "python/bin/yamllint", "."],
        [TOOLS / "python/bin/end-of-file-fixer", *files],
        [TOOLS / "python/bin/trailing-whitespace-fixer", *files],
        [TOOLS / "python/bin/check-yaml", *(name for name in files if name.endswith("ml"))],
    ):
        done = subprocess.run(command, cwd=shop.path, capture_output=True, text=True)
        assert done.returncode == 0, (command, done.stdout, done.stderr)
