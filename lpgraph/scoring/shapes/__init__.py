"""The few kinds of computation that the methods share."""
