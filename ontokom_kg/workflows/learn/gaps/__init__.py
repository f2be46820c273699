"""What a vocabulary lacks of a text's terms."""
