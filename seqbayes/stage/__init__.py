"""Plays scenes: under plain Manim, or recorded for a film."""
