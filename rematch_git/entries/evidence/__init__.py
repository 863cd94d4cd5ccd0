"""What past sessions say about an entry: its history, its preview, and simulations of its trial."""
