"""Benchmarks. They need the `bench` extra, and are not part of the package."""
