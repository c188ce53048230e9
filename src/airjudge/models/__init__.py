"""The catalogue of judges and the store of their weights."""
