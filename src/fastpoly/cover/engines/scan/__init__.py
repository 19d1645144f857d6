"""Engines that cover the items in a fixed order, and remember only a window of them."""
