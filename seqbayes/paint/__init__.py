"""Marks: shapes and type in colour, and their rasteriser."""
