"""Generations that are published to a folder or a bucket, for servers to follow."""
