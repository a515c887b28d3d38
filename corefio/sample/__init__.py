"""Invented samples with model-labelled annotation.

`sample.*` is three short texts with their chains: as MUC SGML, and parsed as CoNLL-U. `reports-*.jsonl` is notices of
hires and departures with their templates, put together from a few patterns of sentence.
"""
