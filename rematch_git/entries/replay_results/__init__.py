"""What a replay found about an entry or rule, as Git stores it."""
