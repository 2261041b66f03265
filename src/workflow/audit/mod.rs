//! Finds the programs of a class that pass every case and are still wrong.
