//! A declared format as the validator and the generator.
