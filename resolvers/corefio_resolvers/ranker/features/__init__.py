"""What the networks see of words, mentions and pairs.

Stored models depend on the exact names of categorical features, which are hashed, and on the order of the pair
features. Neither may change.
"""
