//! Hand-ins that come packed or wrapped.
