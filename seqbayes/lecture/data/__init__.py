"""Reading observations from a data file, as people really save them."""
