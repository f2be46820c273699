"""What a vocabulary must not hold: the rules that refuse a link, SHACL shapes, and a reasoner."""
