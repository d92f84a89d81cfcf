# Spawned pool children import this module again.
if __name__ == "__main__":
    from punwright.cli import main

    main()
