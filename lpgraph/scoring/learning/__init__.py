"""What learned methods share: examples drawn from inner holdouts, features of pairs, and fitted models."""
