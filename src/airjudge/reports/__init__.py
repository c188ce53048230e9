"""Results to text, for people and for tools."""
