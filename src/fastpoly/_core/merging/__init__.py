"""The one table of merged states, and the threads' work on it."""
