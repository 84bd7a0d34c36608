"""What can go wrong, by whose fault it is."""


class ToolError(Exception):
    """The agent's call failed. The message goes back to the agent, and the episode goes on."""


class HarnessError(RuntimeError):
    """The browser, the container or our own code failed. The episode is an error, not a score."""


class SetupError(HarnessError):
    """Something is missing on this machine. The message says how to get it."""


class AgentError(RuntimeError):
    """The agent could not answer, as when its model server is down."""


class FatalAgentError(AgentError):
    """No later episode would go better, as with a wrong key or model name."""


class JudgeError(AgentError):
    """The judge model gave no usable verdict. The episode is an error, and no rule stands in."""


class ContextFull(Exception):
    """The conversation no longer fits the agent's model. The episode is truncated and graded."""
