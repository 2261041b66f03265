//! The memory limit in a runtime's own terms.
//!
//! The sandbox counts all that a process holds, garbage included. A runtime that does not know the
//! limit collects too late, and one whose heap is capped too low refuses data that would have fit.
//! So wherever a runtime can be told when to collect, it gets that and not a lower cap.
//!
//! All sizes here are in megabytes.

use crate::model::MB;

/// A heap may take all but a quarter of the limit, and all but this much of a large one.
const MOST_BESIDE_HEAP: u64 = 64;
/// With a smaller heap, a runtime does not start.
const LEAST_HEAP: u64 = 16;
/// What a JVM holds beside its heap, once its compilers have been at work.
const JVM_ITSELF: u64 = 56;
/// What Node holds before it runs anything. No program has this much for its data.
const NODE_ITSELF: u64 = 44;
/// The first heap is reserved at once, which even a small machine must be able to do.
const LARGEST_FIRST_HEAP: u64 = 512;
/// V8's usual size. A larger one gains little speed.
const LARGEST_NURSERY: u64 = 16;
/// With less room for garbage, a program would do little else than collect it.
const LEAST_SLACK: u64 = 4;
/// The JVM's own setting, with which a growing heap is collected only a few times.
const USUAL_FREE_PERCENT: u64 = 40;
/// For a heap that does not fit the limit once it is full.
const TIGHT_FREE_PERCENT: u64 = 10;

/// `text` with its memory placeholders filled in, for a limit of so many bytes.
pub fn fill_in_memory(text: &str, limit: u64) -> String {
    let limit = limit / MB;
    let values = [
        ("{memory}", limit),
        ("{heap}", heap(limit)),
        ("{first_heap}", first_heap(limit)),
        ("{free_percent}", free_percent(limit)),
        ("{old_space}", old_space(limit)),
        ("{nursery}", nursery(limit)),
        ("{slack}", slack(limit)),
        ("{soft_limit}", soft_limit(limit)),
    ];
    let mut text = text.to_owned();
    for (placeholder, value) in values {
        text = text.replace(placeholder, &value.to_string());
    }
    text
}

/// The most that a heap may grow to.
fn heap(limit: u64) -> u64 {
    let beside_heap = (limit / 4).min(MOST_BESIDE_HEAP);
    (limit - beside_heap).max(LEAST_HEAP)
}

/// The largest heap that can be full beside a runtime that holds `itself`.
fn heap_beside(itself: u64, limit: u64) -> u64 {
    limit.saturating_sub(itself).clamp(LEAST_HEAP, heap(limit))
}

/// A JVM collects when this much is full, and takes more only for what is still alive.
fn first_heap(limit: u64) -> u64 {
    heap_beside(JVM_ITSELF, limit).min(LARGEST_FIRST_HEAP)
}

/// How much of a JVM's heap is free after it has grown.
fn free_percent(limit: u64) -> u64 {
    if heap_beside(JVM_ITSELF, limit) < heap(limit) {
        TIGHT_FREE_PERCENT
    } else {
        USUAL_FREE_PERCENT
    }
}

/// Node's heap, without its nursery.
fn old_space(limit: u64) -> u64 {
    heap_beside(NODE_ITSELF, limit)
}

/// The space for new objects, which a runtime may hold three times over.
fn nursery(limit: u64) -> u64 {
    (limit / 32).clamp(1, LARGEST_NURSERY)
}

/// How much garbage may gather between two collections.
fn slack(limit: u64) -> u64 {
    (limit / 16).max(LEAST_SLACK)
}

/// Where a runtime of little size collects. The rest is for what is allocated meanwhile.
fn soft_limit(limit: u64) -> u64 {
    (limit - limit / 8).max(LEAST_HEAP)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jvm_starts_with_a_heap_that_fits_and_may_grow_beyond_it() {
        for (limit, filled) in [
            (0, "16 to 16 by 40"),
            (96, "40 to 72 by 10"),
            (128, "72 to 96 by 10"),
            (256, "192 to 192 by 40"),
            (2048, "512 to 1984 by 40"),
        ] {
            let text = "{first_heap} to {heap} by {free_percent}";
            assert_eq!(fill_in_memory(text, limit * MB), filled);
        }
    }

    #[test]
    fn the_other_sizes_follow_the_limit_within_their_bounds() {
        for (limit, filled) in [
            (1, "1 16 1 4 16"),
            (128, "128 84 4 8 112"),
            (1024, "1024 960 16 64 896"),
        ] {
            let text = "{memory} {old_space} {nursery} {slack} {soft_limit}";
            assert_eq!(fill_in_memory(text, limit * MB), filled);
        }
    }
}
