"""Samples to checks, and replies to scores."""
