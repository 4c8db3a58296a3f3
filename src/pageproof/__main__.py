from pageproof.adapters.cli import main

raise SystemExit(main())
