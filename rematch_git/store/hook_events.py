"""The events of githooks(5) that a clone can have, and how to keep Git from running hooks at them."""

import os

HOOK_EVENTS = (
    *("applypatch-msg", "commit-msg", "post-applypatch", "post-checkout", "post-commit", "post-index-change"),
    *("post-merge", "post-rewrite", "pre-applypatch", "pre-auto-gc", "pre-commit", "pre-merge-commit"),
    *("pre-push", "pre-rebase", "prepare-commit-msg", "reference-transaction"),
)
# `core.hooksPath` turns off hook files. The other settings turn off hooks set by `hook.<name>.command`.
NO_HOOKS = [
    word
    for setting in (f"core.hooksPath={os.devnull}", *(f"hook.{event}.enabled=false" for event in HOOK_EVENTS))
    for word in ("-c", setting)
]
# rematch's hooks set this variable, for their workers too. A partial clone then fetches nothing.
NEVER_FETCH = "REMATCH_NEVER_FETCH"
