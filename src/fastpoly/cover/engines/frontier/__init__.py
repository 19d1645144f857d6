"""A merging count for narrow covers whose items have bounds or colours."""
