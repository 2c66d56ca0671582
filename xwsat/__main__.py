from xwsat.cli.main import main

main()
