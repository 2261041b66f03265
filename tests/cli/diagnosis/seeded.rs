//! Programs with one seeded bug each.
