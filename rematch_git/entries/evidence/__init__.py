"""What the sessions without an entry say about it: controls, previews and backtests."""
