"""Engines that look for one solution, or for a proof that there is none."""
