"""The sandbox of a replayed run. It has only the files, variables and network addresses that it is given."""
