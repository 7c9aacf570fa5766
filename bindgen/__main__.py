"""`python -m bindgen`."""

from bindgen.cli import main

raise SystemExit(main())
