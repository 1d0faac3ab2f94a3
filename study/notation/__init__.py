"""Typed maths to a tree, and a tree to its value or its TeX. Nothing typed is ever run."""
