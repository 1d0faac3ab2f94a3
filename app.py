"""Starts GLM Study from a checkout: `python app.py`, `uv run app.py` or `flask run`."""

from study.cli import create_app, main

__all__ = ["create_app"]  # which `flask run` looks for

if __name__ == "__main__":
    main()
