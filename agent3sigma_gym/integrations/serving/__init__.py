"""`agent3sigma serve`: episodes for an outside agent, over MCP and plain HTTP."""
