"""The one planner: which engine counts, lists or solves a model."""
