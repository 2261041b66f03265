//! The second look at a failure.

mod exceptions;
mod native;
mod seeded;
mod showing;
mod slow;
