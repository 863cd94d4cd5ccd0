"""The comments that make formatters and linters leave one of rematch's YAML files alone.

No layout suits every tool and every team's settings. Each tool wants its comment in a certain place:
yamllint on the first line, dprint just before `---`, and Prettier just before the first key.
"""

import re

from rematch_git.base.hashes import short_hash

_OPENING = b"# yamllint disable-file\n# biome-ignore-all format: %b !yamlfmt!:ignore\n"
_CLOSING = b"# pretty-yaml-ignore\n---\n# prettier-ignore\n"


def with_header(yaml: bytes, *, distinct: bool = False) -> bytes:
    """Add the header to a YAML file. Comments at the top of the file stay above its `---`.

    Git sees a rename when half of two files' lines are the same. With `distinct`, half of the header is
    unique, so that the header does not make two files look more alike.
    """
    body = re.sub(rb"\A(?:#.*\n)*", b"", yaml)
    reason = f"record {short_hash(yaml, 12)}" if distinct else "written by rematch"
    return _OPENING % reason.encode() + yaml.removesuffix(body) + _CLOSING + body


def without_header(yaml: bytes) -> bytes:
    """Remove the header that `with_header` added."""
    return yaml.partition(_CLOSING)[2]
