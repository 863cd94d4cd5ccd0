"""A clone as a release left it, kept as text, and the release's public names. Runs under any release."""

import enum
import inspect
import json
import pkgutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

ROOT = "/srv/frozen"  # stands for the folder that holds the clone and its transcripts
PUBLIC_METHODS = ("Expectation.of", "Repository.at", "Repository.open")
# The imports that the architecture page of 0.1.0 shows.
FIRST_IMPORTS = (
    "rematch_git.store.repository:Repository",
    "rematch_git.workflows.committing:commit_decisions",
    "rematch_git.workflows.count:count",
    "rematch_git.workflows.decide:decide",
    "rematch_git.workflows.listing:listing",
)


def git(clone, *arguments, stdin=None):
    return subprocess.run(["git", *arguments], cwd=clone, input=stdin, check=True, capture_output=True).stdout


def freeze(root, release):
    """Commits as a fast-export stream, the journal as SQL, and all other files in one JSON object."""
    clone = root / "shop"
    (release / "commits.txt").write_bytes(git(clone, "fast-export", "--all"))
    with closing(sqlite3.connect(clone / ".git/rematch/journal.db")) as db:
        lines = [f"PRAGMA user_version = {db.execute('PRAGMA user_version').fetchone()[0]};"]
        for kind, name, sql in db.execute("SELECT type, name, sql FROM sqlite_master").fetchall():
            if not name.startswith("sqlite_"):
                rows = db.execute(f"SELECT * FROM {name}") if kind == "table" else ()
                lines += [f"{sql};", *(f"INSERT INTO {name} VALUES ({_sql(row)});" for row in rows)]
    (release / "journal.sql").write_text("\n".join(lines).replace(str(root), ROOT) + "\n", encoding="utf-8")
    names = git(clone, "ls-files", "--others", "--modified").decode().splitlines()
    names += [".git/config", ".git/info/exclude", ".git/rematch/waiting"]
    paths = [*(clone / name for name in names), *sorted(root.glob("transcripts/*"))]
    files = {path.relative_to(root).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    save(release / "files.json", {name: text.splitlines() for name, text in files.items()}, root)


def _sql(row):
    def literal(value):
        if isinstance(value, bytes):
            return f"CAST({literal(value.decode())} AS BLOB)"
        if isinstance(value, str):
            return "'" + value.replace("'", "''") + "'"
        return "NULL" if value is None else repr(value)

    return ", ".join(map(literal, row))


def save(path, value, root):
    """One line for each item, so that a reviewer can find it."""
    items = ",\n".join(f"{json.dumps(key)}: {json.dumps(item)}" for key, item in value.items())
    path.write_text(f"{{\n{items}\n}}\n".replace(str(root), ROOT), encoding="utf-8")


def load(path, root=ROOT):
    return json.loads(path.read_text(encoding="utf-8").replace(ROOT, Path(root).as_posix()))


def thaw(release, root):
    clone = root / "shop"
    (clone / ".git/rematch").mkdir(parents=True)
    git(clone, "init", "--initial-branch=main", "--template=")
    git(clone, "fast-import", stdin=(release / "commits.txt").read_bytes())
    git(clone, "reset", "--hard")
    for name, lines in load(release / "files.json", root).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes("".join(f"{line}\n" for line in lines).encode())
    with closing(sqlite3.connect(clone / ".git/rematch/journal.db")) as db:
        script = (release / "journal.sql").read_text(encoding="utf-8").replace(ROOT, root.as_posix())
        db.executescript(f"BEGIN; {script} COMMIT;")
    return clone


def public_api():
    """The parameters of each name that the manual promises, by `module:name`."""
    import rematch_git

    names = [f"rematch_git:{name}" for name in [*rematch_git.__all__, *PUBLIC_METHODS]]
    api = {name: parameters_of(name) for name in [*names, *FIRST_IMPORTS]}
    # Its constructor takes private types, so a program can only make one with `Expectation.of`.
    del api["rematch_git:Expectation"]
    return api


def parameters_of(name):
    try:
        return parameters(pkgutil.resolve_name(name))
    except (ImportError, AttributeError):
        return "gone"


def parameters(thing):
    """Names in order: `*` before a keyword-only one, `=` after an optional one. None without any."""
    if not callable(thing) or (inspect.isclass(thing) and issubclass(thing, Exception | enum.Enum)):
        return None
    return [
        "*" * (p.kind is p.KEYWORD_ONLY) + p.name + "=" * (p.default is not p.empty)
        for p in inspect.signature(thing).parameters.values()
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


def signatures(repo, failures):
    """By `command => output`, the error signatures in the row of a session with that one failed call."""
    from rematch_git.hosts.omp.sample import Sample
    from rematch_git.store import clock
    from rematch_git.workflows.count import count

    files = []
    for number, failure in enumerate(failures):
        command, output = failure.split(" => ")
        sample = Sample(f"failure-{number}", repo.top, clock.now()).say("Build it.")
        sample.call("bash", output, command=command).reply()
        files.append(str(sample.save(repo.top.parent / f"{sample.id}.jsonl")))
    counted, ledger = count(repo, files), repo.view().ledger
    return {f: list(ledger.observation(c.session).row.errors) for f, c in zip(failures, counted, strict=True)}


def flags():
    """By command, its options."""
    import click

    from rematch_git.cli.main import rematch

    def walk(command, path):
        options = [p for p in command.params if isinstance(p, click.Option)]
        yield " ".join(path), sorted(name for p in options for name in (*p.opts, *p.secondary_opts))
        context = click.Context(command)
        for name in command.list_commands(context) if isinstance(command, click.Group) else ():
            yield from walk(command.get_command(context, name), [*path, name])

    return dict(walk(rematch, ["rematch"]))
