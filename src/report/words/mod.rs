//! The sentences for what the rest of gradekit keeps as data.

mod note;
