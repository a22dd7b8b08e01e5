from crowd.cli import main

main()
