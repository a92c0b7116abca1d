"""Runs a build: reads the files in workers, reuses the unchanged ones, and writes a generation."""
