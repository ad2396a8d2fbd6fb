"""Lecture files: their settings, how these are checked and override one another, and their versions."""
