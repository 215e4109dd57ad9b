"""Measurements of accuracy, each run as `python -m benchmarks.accuracy.NAME`."""
