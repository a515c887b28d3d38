"""Looking at documents: statistics, merging, the HTML view and the pronominalization study."""
