"""Stretches of story that a scene calls on: each plays a few beats, under that scene's ids."""
