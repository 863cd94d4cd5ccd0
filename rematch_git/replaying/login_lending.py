"""Lending the user's login to runs that go on at the same time."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rematch_git.hosts.logins import Login, must_be_renewed, without_refresh_tokens
from rematch_git.hosts.replaying import Replaying, Stage

_EARLY = 900  # seconds; hosts renew a login some minutes before it expires


class Lender:
    """Lends the login to runs. A refresh token works only once, so no two runs ever hold it together.

    While the access token outlasts a run, the run does not get the refresh token at all. Otherwise one run
    gets it, and the others wait until its renewed login is back in the user's settings.
    """

    def __init__(self, host: Replaying, seconds_for_a_run: int) -> None:
        self._host, self._seconds = host, seconds_for_a_run
        self._lock = threading.Lock()

    @contextmanager
    def lent(self, stage: Stage) -> Iterator[Login]:
        with self._lock:
            login = self._host.login(stage.model)
            if must_be_renewed(login, by=time.time() + self._seconds + _EARLY):
                try:
                    yield login
                finally:
                    self._host.keep_login(stage, login)
                return
        yield without_refresh_tokens(login)
