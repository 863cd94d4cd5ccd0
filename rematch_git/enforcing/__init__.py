"""Warning the agent, or stopping it, when a tool call would break an entry. The hooks call this."""
