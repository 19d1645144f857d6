"""The compiled searches. Each works on a model in slices, and knows nothing of verbs or of its rivals."""
