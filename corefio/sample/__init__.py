"""Three short invented texts with model-labelled chains: as MUC SGML, and parsed as CoNLL-U."""
