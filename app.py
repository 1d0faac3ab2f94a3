"""Starts GLM Study from a checkout: `python app.py`, `uv run app.py` or `flask run`."""

from study.cli import main
from study.commands.serve import create_app

__all__ = ["create_app"]  # which `flask run` looks for

if __name__ == "__main__":
    main()
