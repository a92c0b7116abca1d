"""JSON Schema: references, shapes and examples. The build and `toolset_read` share them."""
