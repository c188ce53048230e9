"""How large a row may be. Each limit is far above what a judge could read in a day."""

ROW_CHARACTERS = 50_000_000
CHUNKS = 10_000
NESTING = 50

TOO_LONG = f"is over the limit of {ROW_CHARACTERS:,} characters a row"
TOO_DEEP = f"is nested over the limit of {NESTING} levels"
