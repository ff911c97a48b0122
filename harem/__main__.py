from harem.cli import main

main()
