"""Plain data and its parsing: cases, actions, effects, checks, spaces and the model client."""
