"""Text as terms and as tokens, the same way for documents and queries."""
