"""The merging count: its states in memory, on disk, and spread over threads, processes or a cluster."""
