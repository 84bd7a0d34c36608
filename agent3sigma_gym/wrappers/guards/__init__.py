"""Guards: wrappers that stand between the agent and its tools."""
