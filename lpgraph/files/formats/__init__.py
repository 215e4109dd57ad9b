"""A reader for each format. It finds the tables in a file, and leaves the checks to `files.read`."""
