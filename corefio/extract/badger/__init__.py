"""BADGER: from a parsed text to case frames, each a phrase that may fill a role."""
