"""`python -m cardcore` is the `cardcore` command."""

import sys

from cardcore.cli import main

if __name__ == "__main__":
    sys.exit(main())
