//! The memory limit in a runtime's own terms.

use crate::model::MB;

/// A runtime keeps a quarter of the memory limit for itself, up to this many megabytes, so that a
/// full heap is collected before the limit is met.
const MOST_MB_BESIDE_HEAP: u64 = 64;
/// With a smaller heap, a runtime does not start.
const LEAST_HEAP_MB: u64 = 16;

/// `text` with `{memory}` and `{heap}` filled in, in megabytes, for a limit of so many bytes.
pub fn fill_in_memory(text: &str, limit: u64) -> String {
    let megabytes = limit / MB;
    let beside_heap = (megabytes / 4).min(MOST_MB_BESIDE_HEAP);
    let heap = (megabytes - beside_heap).max(LEAST_HEAP_MB);
    text.replace("{memory}", &megabytes.to_string())
        .replace("{heap}", &heap.to_string())
}
