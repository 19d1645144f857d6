"""Methods that take turns: one scheduler, one table, and the subsolvers in it."""
