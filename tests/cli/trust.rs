//! What the cache and the journal take for granted.
