"""Solving as a person does: the deductions behind grades, steps and the generator."""
