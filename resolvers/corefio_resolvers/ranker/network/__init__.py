"""The networks, their inputs and their training, in numpy."""
