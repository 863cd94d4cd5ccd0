"""Expectations: what rematch should see in an agent's tool calls, and whether it did.

`forms/` has a class for each form. `judge.py` judges one session, `measurement.py` counts over many,
and `enforcing.py` judges a call that is about to run.
"""
