"""The numbers in `rematch report`, from tallies, decisions and digests."""
