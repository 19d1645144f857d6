"""Rules on a tiling, a file for each. Most become items of the cover; see rule.py for the other two ways."""
