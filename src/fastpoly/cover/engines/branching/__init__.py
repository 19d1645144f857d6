"""A count as a weighted sum of smaller ones: one for each option of an item, or for each orbit of them."""
