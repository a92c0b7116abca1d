"""JSON and YAML, and values whose types nobody has checked."""
