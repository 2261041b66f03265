//! Reading and writing files with care: bounded, atomic, and wary of links.

pub mod archive;
mod atomic;
mod blob;
mod cache;
mod copy;
mod folders;
mod names;
mod read;
pub mod sheet;

pub use atomic::{Staged, check_writable, replace, replace_from};
pub use blob::Blob;
pub use cache::{Cache, Hold, Keeper};
pub use copy::copy_tree;
pub use folders::{
    children, files_under, make_folder, make_folders, make_parents, place, readable_entries,
    remove_tree, size_under,
};
pub use names::{file_name, is_litter, stays_inside};
pub use read::{open_left_behind, read, read_text};
