"""What the reviewer of a pull request sees: the output of `rematch diff` and `rematch check`."""
