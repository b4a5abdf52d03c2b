"""Lets `python -m whereat` stand for the `whereat` command."""

from whereat.cli.main import main

raise SystemExit(main())
