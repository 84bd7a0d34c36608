"""The Chinese rules. They read plain text, whose commas and colons are the ASCII ones."""
