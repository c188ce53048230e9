"""`python -m airjudge`."""

from airjudge.cli.main import main

if __name__ == "__main__":
    main(prog_name="airjudge")
