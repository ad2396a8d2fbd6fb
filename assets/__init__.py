"""Presets, themes, wording and the HTML player: data, no logic."""
