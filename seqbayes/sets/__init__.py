"""The plots, headings and legends of the larger scenes, placed and ready to play with."""
