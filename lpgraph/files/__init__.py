"""Files and objects in, files and pictures out."""
