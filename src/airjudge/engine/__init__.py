"""Tokens in; probabilities or constrained text out."""
