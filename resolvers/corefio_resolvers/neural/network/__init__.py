"""The head: the small network that is trained on the encoder's output."""
