"""Installing the Git hooks."""
