"""Running metrics over many samples."""
