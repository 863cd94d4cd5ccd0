"""The life of an entry: it is admitted, given to agents, counted, decided, committed and listed."""
