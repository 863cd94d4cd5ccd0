"""Several hundred issuers' token shapes, from the catalogue that MongoDB's Kingfisher keeps up to date.

Only its scanner is used, which never touches the network. Kingfisher takes seconds to compile the catalogue,
and then caches it in the user's cache folder, so `secret_in` asks only about text with a random-looking word.
"""

from functools import cache

from kingfisher_sdk import Scanner


def issuer_in(text: str) -> str | None:
    """The catalogue's name for the first token, such as `databricks-api-token`."""
    findings = _scanner().scan(text.encode(errors="replace"))
    names = (found.rule_id.rpartition(".")[2] for found in findings if found.visible)
    # Its generic rules go by a value's place, and know nothing of how rules talk about secrets.
    return next((name for name in names if not name.startswith("generic")), None)


@cache
def _scanner() -> Scanner:
    return Scanner()
