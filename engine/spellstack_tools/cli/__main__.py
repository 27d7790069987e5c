"""`python -m spellstack_tools.cli` is the `spellstack` command."""

from spellstack_tools.cli.main import main

raise SystemExit(main())
