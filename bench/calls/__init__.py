"""Whether an answer is enough to write the call, for every operation of an API."""
