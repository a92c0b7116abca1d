"""Facts as pieces. All of an API entry's text is made here, last, and nothing reads it back."""
