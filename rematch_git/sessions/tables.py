"""Reading the `.txt` files that say what rematch knows about programs."""

from collections.abc import Iterator
from importlib.resources import files


def table(name: str) -> Iterator[tuple[str, list[str]]]:
    """Reads a data file of this package. A line such as `a b: c d` gives the words `c d` for `a` and `b`."""
    for line in files(__package__).joinpath(name).read_text("utf-8").splitlines():
        keys, _, rest = line.partition(": ")
        for key in () if line.startswith("#") else keys.split():
            yield key, rest.split()
