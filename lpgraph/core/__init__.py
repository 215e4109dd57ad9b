"""A network as arrays: its topology, its keys and the quantities that methods share."""
