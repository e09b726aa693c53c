import sys

from evoscope_app.cli import main

sys.exit(main())
