"""Training the head: its data, its losses and its loop."""
