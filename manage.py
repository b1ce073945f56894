#!/usr/bin/env python
"""The `birdsnap` program, under the name that Django developers expect."""

from birdsnap.cli import main

if __name__ == "__main__":
    main()
