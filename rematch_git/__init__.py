"""rematch finds out which lessons for coding agents really help.

`__all__` is its Python API. Every hook imports this module, so a name is loaded when it is first used.
"""

# ruff: noqa: F405
__version__ = "0.3.0"

__all__ = [
    "Entry",
    "Expectation",
    "Guard",
    "RematchError",
    "Repository",
    "Status",
    "Trigger",
    "admit",
    "audit",
    "backtest",
    "check",
    "commit_decisions",
    "count",
    "decide",
    "diff",
    "explain_entry",
    "explain_session",
    "import_history",
    "listing",
    "load",
    "preview",
    "report",
    "sync",
    "trace",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rematch_git._api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from rematch_git import _api

        return getattr(_api, name)
