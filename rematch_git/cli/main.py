"""The command table. A command's module is imported only when it runs."""

import os
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from rematch_git import __version__
from rematch_git.base.errors import RematchError
from rematch_git.base.plain import plain_line

# Each command, the module that holds it, and its line in `rematch help --all`.
SECTIONS = {
    "Get started": [
        ("demo", "demo", "Watch rematch at work in a scratch repository."),
        ("init", "init", "Set up this repository and your agents."),
        ("doctor", "doctor", "Find out why rematch is not running."),
        ("help", "help", "List the commands, or explain one."),
    ],
    "Write entries": [
        ("add", "add", "Add an entry: a lesson that your agent gets."),
        ("expect", "expect", "Give your rules expectations, so that rematch can check them."),
        ("trim", "trim", "Shorten your rule files, and check that nothing is lost."),
        ("edit", "edit", "Change an entry, which starts a new trial."),
        ("learn", "learn", "Draft an entry from a complaint."),
        ("proposals", "proposals", "List the drafted entries that wait for your answer."),
        ("accept", "accept", "Put a proposal on trial."),
        ("decline", "decline", "Turn a proposal down for good."),
        ("tune", "tune", "Propose a better trigger for an entry."),
        ("approve", "approve", "Allow an entry's script or block in this clone."),
        ("import", "import_", "Bring in rule files, or past sessions."),
        ("export", "export", "Write kept entries out for other tools."),
    ],
    "See what happened": [
        ("ls", "ls", "List entries with their counters."),
        ("show", "show", "Show one entry."),
        ("why", "why", "Explain a session, or an entry's numbers."),
        ("log", "log", "Show an entry's edits and decisions."),
        ("diff", "diff", "Compare entries between revisions."),
        ("report", "report", "Say whether your entries are paying off."),
        ("audit", "audit", "Say which of your rules work, and which are ignored."),
        ("replay", "replay", "Run past tasks again, with and without a rule."),
        ("backtest", "backtest", "Try the decision rules on your own sessions."),
        ("trace", "trace", "Show what rematch reads in a transcript."),
    ],
    "Overrule": [
        ("mark", "marks", "Say that a message of yours corrected the agent."),
        ("unmark", "marks", "Say that a message of yours was not a correction."),
        ("disable", "marks", "Turn an entry off in this clone, and count harm."),
        ("enable", "marks", "Unmute an entry."),
        ("retire", "lifecycle", "Take an entry out of use for everyone."),
        ("revive", "lifecycle", "Put a retired or dormant entry on trial again."),
        ("rollback", "rollback", "Return to the entry that another replaced."),
        ("promote", "lifecycle", "Share a branch's entry with all branches."),
        ("pin", "lifecycle", "Keep an entry in use, whatever its counters say."),
        ("unpin", "lifecycle", "Let rematch judge a pinned entry again."),
    ],
    "Run the background steps by hand": [
        ("load", "load", "Print the text that an agent gets."),
        ("count", "count", "Count new sessions, and commit any decision."),
        ("decide", "count", "Keep, retire or shelve entries by their counters."),
        ("reflect", "reflect", "Draft entries from recent sessions."),
        ("sync", "count", "Commit rematch's uncommitted files."),
        ("check", "check", "Check a pull request."),
        ("hook", "load", "Handle an event from an agent or from Git."),
    ],
    "Configure": [
        ("policy", "policy", "Show or change the repository's policy."),
        ("model", "model", "Choose the model that drafts entries."),
        ("on", "switches", "Resume in this clone."),
        ("off", "switches", "Pause in this clone."),
        ("schema", "schema", "Print a format's JSON Schema, for editors."),
        ("completion", "completion", "Print the completion script for a shell."),
        ("uninstall", "switches", "Disconnect your agents and Git hooks, but keep the data."),
    ],
}
# The first screen, in the order in which people come to need them.
_FIRST_SCREEN = {
    "Main commands": ["init", "audit", "expect", "trim", "add", "learn", "ls", "why", "replay", "report"],
    "Other common commands": ["retire", "diff", "doctor", "demo"],
}
EVERY_COMMAND = "rematch.every-command"  # the key of the context's `meta` that `help --all` sets
_SUMMARIES = {name: summary for section in SECTIONS.values() for name, _, summary in section}
_MODULES = {name: module for section in SECTIONS.values() for name, module, _ in section}


def _enter(_context: click.Context, _option: click.Parameter, folder: str | None) -> None:
    if folder:
        os.chdir(folder)


def _with_folder_option(command: click.Command) -> click.Command:
    if not any("-C" in parameter.opts for parameter in command.params):
        folder = click.Path(exists=True, file_okay=False)
        about = "Run as if started in DIR."
        settings: dict[str, Any] = {"is_eager": True, "expose_value": False, "callback": _enter}
        command.params.append(
            click.Option(["-C", "_folder"], type=folder, metavar="DIR", help=about, **settings)
        )
        for inner in getattr(command, "commands", {}).values():
            _with_folder_option(inner)
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"rematch_git.cli.{_MODULES[cmd_name]}")
        commands = [found for found in vars(module).values() if isinstance(found, click.Command)]
        return _with_folder_option(next((c for c in commands if c.name == cmd_name), commands[0]))

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and not ctx.resilient_parsing and not args[0].startswith("-"):
            synonyms = {"list": "ls", "status": "ls", "remove": "retire", "rm": "retire", "delete": "retire"}
            close = synonyms.get(args[0]) or next(iter(get_close_matches(args[0], _MODULES)), None)
            ctx.fail(f"No such command {args[0]!r}." + (f" Did you mean {close!r}?" if close else ""))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        everything = {title: [name for name, _, _ in section] for title, section in SECTIONS.items()}
        wanted = ctx.meta.get(EVERY_COMMAND)
        for title, names in (everything if wanted else _FIRST_SCREEN).items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), _SUMMARIES[name]) for name in names])
        if not wanted:
            formatter.write_paragraph()
            formatter.write_text("`rematch help --all` lists the rest; `rematch help COMMAND` explains one.")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except Exception as error:
            if not (line := _expected(error)):
                raise
            click.echo(f"rematch: {plain_line(line)}", err=True)
            ctx.exit(1)


def _expected(error: Exception) -> str | None:
    from rematch_git.store import journal_faults
    from rematch_git.store.location import locate

    if isinstance(error, RematchError):
        return str(error)
    remedy = "nothing is lost: fix that and run the command again"
    if isinstance(error, OSError):
        return f"{error.filename or 'input or output'}: {error.strerror or error}; {remedy}"
    if journal_faults.is_fault(error) and (location := locate(".")):
        mended = "a cache was damaged, and rematch has removed it; nothing is lost, so run the command again"
        return journal_faults.diagnose(location, error) or mended
    return None


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND] [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="rematch %(version)s")
@click.pass_context
def rematch(context: click.Context) -> None:
    """Find out which lessons for coding agents really help.

    Without a command, it says where this repository stands and what to do next.
    """
    if context.invoked_subcommand:
        return
    from rematch_git.cli.standing import print_standing
    from rematch_git.store.location import locate
    from rematch_git.store.repository import Repository

    if location := locate("."):
        print_standing(Repository(location))
    else:
        click.echo(context.get_help())


_with_folder_option(rematch)
