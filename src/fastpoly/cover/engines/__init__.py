"""The engines that search a model."""
