"""What stands on screen. A visual is an immutable value that lists its marks."""
