"""From an interpreted query to scored pieces: candidates, then signals, then policy."""
