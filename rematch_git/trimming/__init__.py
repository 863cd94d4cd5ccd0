"""`rematch trim`: making rule files shorter without losing an instruction.

Before an edit, `survey.py` says where each section could go, and `sure_edits.py` makes the safe edits.
After an edit by anyone, `comparing.py` finds what became of each rule, `burial.py` says whether it still
arrives in time, and `checking.py` adds the evidence of past sessions.
"""
