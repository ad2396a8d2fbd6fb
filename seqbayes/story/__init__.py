"""What a scene tells, and when. Plain values, with no Manim."""
