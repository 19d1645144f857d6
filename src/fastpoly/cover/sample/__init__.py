"""Uniform samples and frequencies."""
