"""Ways in for agents and harnesses that we do not drive."""
