"""The commands. They parse and print; the work is done in `workflows`."""
