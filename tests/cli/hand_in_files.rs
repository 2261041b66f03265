//! A hand-in as a tree of files, and the repairs that let it build.
