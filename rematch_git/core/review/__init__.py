"""What `check`, `diff` and `log` have to say about a change."""
