"""From marks to pixels: shapes, type and a canvas that repaints only what changed."""
