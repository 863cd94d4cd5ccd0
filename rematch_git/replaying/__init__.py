"""`rematch replay`: an agent does past tasks again, with an entry or rule and without it.

`plan.py` chooses the tasks, `series.py` carries the plan out, and `runner.py` makes one run.
"""
