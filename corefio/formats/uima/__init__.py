"""What the formats of UIMA's tools share: WebAnno TSV and XMI are two spellings of one CAS, UIMA's document."""
