"""A module per suite. Its functions that carry `@case` are measured in order."""
