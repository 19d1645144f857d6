"""`python -m fastpoly`."""

import sys

from fastpoly.cli import main

if __name__ == "__main__":
    sys.exit(main())
