"""Protocol buffers. Their messages become JSON Schema, as the JSON mapping writes them."""
