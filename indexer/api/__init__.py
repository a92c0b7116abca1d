"""What specs and tool catalogues share: their data, references and schemas."""
