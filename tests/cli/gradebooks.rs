//! What a gradebook says of a run that is partial or needs a decision.
