"""What an index is: its entries, text analysis, token counting and files."""
