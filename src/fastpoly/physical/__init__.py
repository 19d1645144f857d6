"""Taking assemblies apart by sliding their pieces. It works on cells, and knows no tiling problem."""
