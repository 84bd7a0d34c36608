"""The supervisor: process 1 of the container, and its only connection to the outside.

These modules are sent over that connection at each start, so the container holds no file of ours
to tamper with. They may use only the standard library of the image's Python, and one another. They
know nothing of the case's checks: they report effects, and grading happens outside.
"""

MODULES = "lean link processes walks files services daemons network audit shell main".split()
"""In the order in which they import one another."""
