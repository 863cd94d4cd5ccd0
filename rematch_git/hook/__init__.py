"""The hooks that hosts and Git call. They must start fast, so these modules import very little at the top."""
