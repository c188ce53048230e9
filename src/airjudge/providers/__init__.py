"""The provider protocol and the judges that implement it."""
