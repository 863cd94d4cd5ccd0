"""What an agent did in a session, in terms that no host owns: inputs, tool calls, steps and shell.

A host's reader makes a `Session`, and `recording.py` turns it into the `Digest` that the journal keeps.
"""
