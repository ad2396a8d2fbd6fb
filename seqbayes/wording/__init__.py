"""Words and symbols: the lecture's language and notation."""
