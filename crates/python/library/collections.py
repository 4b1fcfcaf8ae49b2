"""The module `collections`, which is all primitives."""
