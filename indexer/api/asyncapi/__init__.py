"""AsyncAPI documents: their channels, messages, servers and ways to authenticate."""
