"""Lists the files that a host loads at the start of every session."""

import posixpath
from collections.abc import Container, Iterator

from rematch_git.auditing.results import StartFile
from rematch_git.base.home_paths import mask_home_paths
from rematch_git.rules.files.loading import Loaded
from rematch_git.rules.tokens import USUAL_MODELS, bytes_per_token, tokens_of


def start_files(host: str, loaded: Loaded, model: str, shared: Container[str]) -> Iterator[StartFile]:
    """`shared` has the files that Git shares with the team. All others are the user's."""
    rate = bytes_per_token(model or USUAL_MODELS.get(host, ""))
    for path, load in (loaded.files | loaded.outside).items():
        if load.size and not load.paths:
            is_memory = path in loaded.outside and posixpath.basename(path) == "MEMORY.md"
            yield StartFile(
                "include" if load.included_by else "memory" if is_memory else "rule file",
                "MEMORY.md" if is_memory else mask_home_paths(path),
                tokens_of(load.size, rate),
                "project" if path in shared else "user",
            )
