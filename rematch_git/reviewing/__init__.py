"""What the reviewer of a pull request needs: `rematch check`, `diff` and `log`."""
