"""From words to the states and attention weights of a frozen pretrained encoder."""
