import sys

from featlab.cli import main

if __name__ == "__main__":
    sys.exit(main())
