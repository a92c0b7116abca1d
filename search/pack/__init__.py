"""From ranked pieces to an answer that fits its budget."""
