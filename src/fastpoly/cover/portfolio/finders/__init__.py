"""The subsolvers that find a solution, or prove that there is none."""
