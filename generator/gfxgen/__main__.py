from gfxgen.cli import main

main()
