"""What a pipeline asks of a built index: what would hurt search, and what changed."""
