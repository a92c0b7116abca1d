# Spawned build workers import this module too, and need none of the command line.
if __name__ == "__main__":
    from indexer.cli import main

    main()
