import sys

from rocwise.cli import main

sys.exit(main())
