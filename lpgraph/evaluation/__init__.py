"""Measuring and tuning methods on held-out links."""
