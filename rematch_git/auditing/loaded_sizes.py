"""The size of what the user's hosts really load, in the tokens of the user's models."""

import posixpath
from collections.abc import Mapping
from dataclasses import replace

from rematch_git.hosts import HOSTS
from rematch_git.rules.files.blocks import sections_in
from rematch_git.rules.files.loading import Loaded
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.rule import Rulebook, RuleFile, tokens_in
from rematch_git.rules.tokens import BYTES_PER_TOKEN, USUAL_MODELS, bytes_per_token, tokens_of


def tokens_per_session(host: str, loaded: Loaded, book: Rulebook, models: Mapping[str, str]) -> int:
    """All that the host loads at the start. Files that the user named are taken to be loaded too."""
    named = sum(dict(file.start_bytes).get(host, 0) for file in book.files if file.is_named)
    return tokens_of(
        loaded.start_bytes + named, bytes_per_token(models.get(host) or USUAL_MODELS.get(host, ""))
    )


def files_as_loaded(files: RuleFiles, loaded: Mapping[str, Loaded]) -> Rulebook:
    """The book with what only this machine knows: the user's own files, settings and versions of hosts.

    A file's sections are counted as the first host that loads it gets them.
    """

    def as_loaded(file: RuleFile) -> RuleFile:
        name = files.tree.target(file.source) or ""
        if file.is_named:
            return file
        loads = {host: each.files[name] for host, each in loaded.items() if name in each.files}
        hosts = tuple(host for host in HOSTS if host in (loads if host in loaded else file.hosts))
        if not (first := next(iter(loads.values()), None)):
            return replace(file, hosts=hosts)
        is_whole = tokens_in(first.text) == file.tokens
        sections = file.sections if is_whole else sections_in(first.text)
        tokens = tokens_of(first.size, BYTES_PER_TOKEN)
        return replace(file, hosts=hosts, tokens=tokens, sections=sections, paths=first.paths)

    outside = (
        RuleFile(_name_of(path, files.tree.top), tokens_of(load.size, BYTES_PER_TOKEN), hosts=(host,))
        for host, each in loaded.items()
        for path, load in each.outside.items()
        if load.size and not load.paths
    )
    return replace(files.book, files=(*map(as_loaded, files.book.files), *outside))


def _name_of(path: str, top: str) -> str:
    """A name for a file outside the repository, which does not give its path away."""
    folder, name = posixpath.split(path)
    return f"{name} of a folder above" if top.startswith(f"{folder}/") else f"your own {name}"
