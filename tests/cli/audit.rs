//! Wrong programs that pass every case.
