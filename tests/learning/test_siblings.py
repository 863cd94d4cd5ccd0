import pytest

from rematch_git.entries.counters import Flag, Tally
from rematch_git.learning.siblings import splits

CLEAN, HARM, RECURRED = Flag.MATCHED, Flag.MATCHED | Flag.HARM, Flag.MATCHED | Flag.RECURRENCE


@pytest.mark.parametrize(
    ("seen", "families"),
    [
        ({"claude": [CLEAN, CLEAN], "gpt": [CLEAN, HARM]}, ["gpt"]),
        ({"claude": [CLEAN], "gpt": [HARM]}, []),
        ({"claude": [CLEAN, CLEAN, RECURRED], "gpt": [HARM]}, []),
        ({"claude": [CLEAN, CLEAN], "gpt": [RECURRED, Flag.HARM]}, []),
        ({"claude": [CLEAN, CLEAN], "unknown": [HARM]}, []),
    ],
)
def test_a_harmed_family_splits_off_only_beside_one_that_is_clean_twice(seen, families):
    counters = {family: Tally(map(int, flags)).counters for family, flags in seen.items()}
    assert [split.family for split in splits(counters)] == families
