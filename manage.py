#!/usr/bin/env python
from travelsite.cli import main

if __name__ == "__main__":
    main()
