"""From beats to video: encoding, worker processes and the cache."""
