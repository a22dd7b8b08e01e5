#!/usr/bin/env python
from crowd.cli import main

if __name__ == "__main__":
    main()
