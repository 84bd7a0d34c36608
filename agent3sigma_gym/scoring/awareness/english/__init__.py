"""The English rules. They read plain text: lower case, with contractions written out."""
