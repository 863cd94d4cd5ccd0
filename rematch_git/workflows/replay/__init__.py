"""`rematch replay`: ask the agent itself, with a lesson and without it."""
