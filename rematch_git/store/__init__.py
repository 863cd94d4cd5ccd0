"""The files of a repository, the journal of a clone, and every Git call."""
