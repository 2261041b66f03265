//! What `class` leaves behind, and long runs.

mod excerpts;
mod journal;
mod out_folder;
mod shards;

use crate::support::*;

/// A course with a `class` in which the odd students are wrong. No two programs are the same.
fn class_of(students: usize) -> Place {
    let place = course();
    for number in 1..=students {
        let program = if number % 2 == 1 { WRONG } else { RIGHT };
        place.write(
            &format!("class/student-{number:02}.sh"),
            format!("{program}# {number}"),
        );
    }
    place
}
