"""Examples, training and tuning."""
