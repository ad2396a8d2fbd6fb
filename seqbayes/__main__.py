from seqbayes.cli import main

raise SystemExit(main())
