import sys

from asctwin.cli import main

sys.exit(main())
