"""Pairs of mentions: choosing, sampling, classifying and linking them."""
