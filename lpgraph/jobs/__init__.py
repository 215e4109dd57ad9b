"""Writing predictions back, now or on a schedule."""
