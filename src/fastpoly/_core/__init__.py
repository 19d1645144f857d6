"""The kernels that several packages share."""
