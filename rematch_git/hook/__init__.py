"""What hosts and Git call. Everything on the usual path here imports next to nothing."""
