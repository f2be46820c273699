"""What the text says of its terms: their definitions, parents, synonyms and parts."""
