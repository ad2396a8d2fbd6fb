"""What a lecturer asks for: the lecture file, its data, and the regression problem that they pose."""
