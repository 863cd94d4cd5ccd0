"""What rematch knows of one agent program.

A hook imports its host's record on every call. So this is a plain class, and the parts that are costly to
import are modules of the host's package, loaded on first use.
"""

from __future__ import annotations

from rematch_git.hosts import hook_protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from rematch_git.hosts.exports import Instructions
    from rematch_git.hosts.hook_protocol import Json
    from rematch_git.hosts.hook_reply import HookReply
    from rematch_git.hosts.replaying import Replaying
    from rematch_git.hosts.setups import Setup
    from rematch_git.hosts.storage import Database, LineFiles


class Host:
    def __init__(
        self,
        name: str,
        *,
        title: str,
        cap: int,
        tested: tuple[str, ...],
        project_settings: tuple[str, ...] = (),
        hides_from_hooks: tuple[str, ...] = (),
        is_foreign: Callable[[Json], bool] = lambda payload: False,
        request_of: Callable[[Json], Json] = lambda payload: payload,
        worded: Callable[[HookReply, Json], list[Json]] = hook_protocol.worded,
        already_has: Callable[[str, Json], bool] = lambda text, request: False,
    ) -> None:
        self.name = name
        self.title = title  # its name in a sentence
        self.cap = cap  # how many UTF-8 bytes of injected text reach its model whole
        self.tested = tested  # the versions that the real-host tests run
        # The files of a project in which `disableAllHooks` counts. The first that has it wins.
        self.project_settings = project_settings
        # The variables that choose its model provider, if it takes them out of its hooks' environment.
        self.hides_from_hooks = hides_from_hooks
        self.is_foreign = is_foreign  # whether another program, which runs this host's hooks, sent a payload
        self.request_of = request_of  # a hook's payload, with the fields of the hook protocol
        self.worded = worded  # the reply to a request, as the lines of JSON that the host takes
        self.already_has = already_has  # whether the agent's context still holds this injection

    @property
    def transcripts(self) -> LineFiles | Database:
        storage: LineFiles | Database = self._part("transcript").STORAGE
        return storage

    @property
    def setup(self) -> Setup:
        module: Setup = self._part("setup")
        return module

    @property
    def instructions(self) -> Instructions:
        module: Instructions = self._part("instructions")
        return module

    @property
    def replays(self) -> bool:
        """Whether `rematch replay` can drive it."""
        from importlib.util import find_spec

        return find_spec(self._module("replay")) is not None

    @property
    def replaying(self) -> Replaying:
        module: Replaying = self._part("replay")
        return module

    def _module(self, part: str) -> str:
        return f"{__package__}.{self.name.replace('-', '_')}.{part}"

    def _part(self, module: str) -> Any:
        return __import__(self._module(module), fromlist=["__name__"])
