"""WRAP-UP (Soderland and Lehnert 1994): from case frames to templates, by a classifier for each decision."""
