"""The classifiers from which the stages are made, and the training of a stage out of fold."""
