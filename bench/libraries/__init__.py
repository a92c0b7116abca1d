"""Holds the API objects that are read from code against judges that run or compile that code."""
