"""Where the bundle starts."""

import sys

from gmm_studio.cli.main import main

sys.exit(main())
