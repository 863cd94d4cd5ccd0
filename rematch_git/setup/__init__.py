"""Setting rematch up and running it: `init`, `uninstall`, `doctor`, `demo`, CI jobs and the worker."""
