"""Time: moves, beats, the script that writes them and the Manim scene that plays them."""
