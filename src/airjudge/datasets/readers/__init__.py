"""One reader a format. Each yields rows of raw values and leaves their meaning to others."""
