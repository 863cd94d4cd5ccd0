"""Finds the mistakes that agents make in session after session, from the errors of their tool calls.

`slips.py` names the cause of one error, by the shapes in `errors.toml`. `finding.py` groups the causes,
and `fixes.py` finds what worked next. `in_rules.py` and `in_skills.py` look for a rule that causes a mistake
or warns of it, and `lessons.py` drafts an entry for any other, with `masking.py`. The audit shows the result,
and learning proposes it.
"""
