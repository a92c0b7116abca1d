# Spawned workers import this module too.
if __name__ == "__main__":
    from docbudget import main

    main()
