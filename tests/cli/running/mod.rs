//! Running a program: at each level of isolation, as root and as an ordinary user.

mod cleanup;
mod limits;

use crate::support::*;

/// How many scratch folders gradekit has left in the place.
fn scratch_folders(place: &Place) -> usize {
    std::fs::read_dir(place.path(".tmp")).unwrap().count()
}
