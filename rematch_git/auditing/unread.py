"""Finds the rule files whose instructions never reach a host that the user works with."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence

from rematch_git.auditing.unread_fixes import explained
from rematch_git.hosts import host_named
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD
from rematch_git.rules.files.host_text import host_text
from rematch_git.rules.files.loading import Load, Loaded, Skip
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.files.source import folder_ruled
from rematch_git.rules.never_loaded import NeverLoaded
from rematch_git.rules.rule import Rule
from rematch_git.rules.tokens import bytes_per_token, tokens_of
from rematch_git.rules.told import RuleSearch, is_recorded
from rematch_git.sessions.digest import Digest
from rematch_git.workflows.past_rule_files import PastRuleFiles, start_folder

_DOCS_FOLDERS = frozenset({"doc", "docs", "documentation", "wiki"})


def never_loaded(
    files: RuleFiles,
    past: PastRuleFiles,
    instructions: Sequence[Rule],
    digests: Sequence[Digest],
    models: Mapping[str, str],
) -> Iterator[NeverLoaded]:
    """A file is no finding if the agent gets it by other means in at least half of its sessions."""
    by_file: dict[str, list[Rule]] = {}
    for rule in instructions:
        by_file.setdefault(rule.source, []).append(rule)
    for host in dict.fromkeys(digest.host for digest in digests):
        loaded, own = past.today[host], [digest for digest in digests if digest.host == host]
        whole = loaded.files.keys() - loaded.skipped.keys()
        given = {rule.wording for source in whole for rule in by_file.get(source, ())}
        for source, skip in _meant_for_it(loaded, files).items():
            searches = ((r, RuleSearch(r, files)) for r in by_file.get(source, ()) if r.wording not in given)
            if not (missed := [(rule, search) for rule, search in searches if not search.loads_in(loaded)]):
                continue
            (first, search), folder = missed[0], folder_ruled(source)
            sessions = [d for d in own if _works_in(folder, d) and past.existed(source, d)]
            told = sum(bool(search.opened(digest)) for digest in sessions)
            is_given = sessions and (2 * told >= len(sessions) or _arrived_anyway(search, sessions[-1], past))
            started_there = folder and sum(_starts_in(folder, digest) for digest in sessions)
            if is_given or (folder and skip.reason == "nested" and 2 * int(started_there) >= len(sessions)):
                continue
            mentions = (name for name, load in loaded.files.items() if not load.paths and source in load.text)
            mentioned_in = next(mentions, "") if skip.reason in ("hidden", "nested") else ""
            cause, fix, command = explained(host, source, skip.reason, skip.detail)
            if folder and mentioned_in and host_named(host).instructions.LOADING.most_hops:
                fix += f", or for all work add @{source} to {mentioned_in}"
            yield NeverLoaded(
                host,
                source,
                first.line,
                len(missed),
                skip.reason,
                cause,
                fix,
                command,
                sessions=len(sessions),
                opened_in=sum(map(search.opens_any_part, sessions)),
                mentioned_in=mentioned_in,
                folder=folder,
                tokens=tokens_of(_missing_bytes(source, host, loaded, files), bytes_per_token(models[host])),
            )


def _missing_bytes(source: str, host: str, loaded: Loaded, files: RuleFiles) -> int:
    """How much more the host would load of the file, and of the files that it pulls in."""
    names, size = [files.tree.target(source) or source], 0
    for name in names:  # it grows
        text = host_text(files.tree.content(name))
        size += max(0, Load(text.stripped).size - (loaded.files[name].size if name in loaded.files else 0))
        for include in text.includes if host_named(host).instructions.LOADING.most_hops else ():
            real = files.tree.target(posixpath.normpath(posixpath.join(posixpath.dirname(name), include)))
            if real and real not in names:
                names.append(real)
    return size


def _meant_for_it(loaded: Loaded, files: RuleFiles) -> Mapping[str, Skip]:
    """Another tool's file, such as GEMINI.md, is not. Nor is a CLAUDE.md that only adds to AGENTS.md."""
    skipped = {
        name: skip
        for name, skip in loaded.skipped.items()
        if skip.reason != "hidden" or posixpath.basename(name) in (AGENTS_MD, CLAUDE_MD)
        if not _is_documentation(name, files)
    }
    if files.tree.target(CLAUDE_MD) == CLAUDE_MD and CLAUDE_MD not in loaded.files:
        skipped.setdefault(CLAUDE_MD, Skip("hidden", AGENTS_MD if files.tree.target(AGENTS_MD) else ""))
    is_addition = AGENTS_MD in host_text(files.tree.content(CLAUDE_MD)).includes
    if is_addition and CLAUDE_MD in skipped and skipped[CLAUDE_MD].reason == "hidden":
        del skipped[CLAUDE_MD]
    return skipped


def _is_documentation(name: str, files: RuleFiles) -> bool:
    """In a project with no AGENTS.md at the top, `docs/AGENTS.md` is most likely a page about agents."""
    folder, base = posixpath.split(name)
    is_in_docs = not _DOCS_FOLDERS.isdisjoint(folder.lower().split("/"))
    return base == AGENTS_MD and is_in_docs and not files.tree.target(AGENTS_MD)


def _arrived_anyway(search: RuleSearch, digest: Digest, past: PastRuleFiles) -> bool:
    """Whether the transcript shows a rule that the files do not explain, as when a flag changed a setting."""
    return is_recorded(digest) and bool(search.recorded(digest)) and not search.loads_in(past.then(digest))


def _starts_in(folder: str, digest: Digest) -> bool:
    return f"{start_folder(digest)}/".startswith(f"{folder}/")


def _works_in(folder: str, digest: Digest) -> bool:
    inside = f"{folder}/"
    return not folder or _starts_in(folder, digest) or any(path.startswith(inside) for path in digest.paths)
