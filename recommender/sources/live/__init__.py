"""Live sources. A connector turns one poll into a harvest; it never touches the store, so a worker can run it."""
