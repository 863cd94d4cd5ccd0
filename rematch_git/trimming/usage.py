"""Which hosts and models this clone's sessions ran on."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from rematch_git.rules.tokens import USUAL_MODELS, bytes_per_token, models_in_use, tokens_of
from rematch_git.sessions.digest import Digest
from rematch_git.trimming.topics import History


class Usage:
    def __init__(self, digests: Sequence[Digest] = ()) -> None:
        self.hosts = [host for host, _ in Counter(digest.host for digest in digests).most_common()]
        self.history = History(digests)
        self.history_of = cache(lambda host: History([each for each in digests if each.host == host]))
        self._models = {**USUAL_MODELS, **models_in_use(digests)}

    def tokens(self, host: str, size: int) -> int:
        """What so many bytes cost in the model that the host runs."""
        return tokens_of(size, bytes_per_token(self._models.get(host, "")))
