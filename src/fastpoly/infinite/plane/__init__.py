"""Whether one shape tiles the plane: periods, and Heesch numbers."""
