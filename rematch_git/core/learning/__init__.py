"""From corrections to candidate entries: all of it that needs no model."""
