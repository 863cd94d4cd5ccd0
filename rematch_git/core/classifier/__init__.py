"""The parts of the embedded redirect classifier. `rematch_git.core.redirects` is its public face."""
