"""One file for each scenario, in a folder for its category. The file's name makes the id."""
