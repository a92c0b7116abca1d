"""From an interpreted query to a value for each piece that might answer it."""
