"""What a format holds, what a document has, and the difference."""
