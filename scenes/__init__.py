"""The scenes of a lecture, one file each."""
