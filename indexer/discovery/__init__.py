"""From the config to the files that are read, each with its site, address and version."""
