"""A page on which to change a lecture, and to play with its model in class."""
