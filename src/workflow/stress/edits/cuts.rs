//! Edits that take whole parts out of an input: lines, columns and tests.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::document::{Columns, Document, Edit, Place};

/// These bound the guesses, each of which costs a run.
const MOST_COUNTERS: usize = 4;
const MOST_TESTS: usize = 64;
const MOST_BLOCKS: usize = 64;
const MOST_PIECES: usize = 256;
/// A count stands on the first line or shortly before what it counts, among few other numbers.
const COUNTER_DISTANCE: usize = 200;
const LONGEST_HEADER: usize = 6;

struct Cut {
    /// Roughly how much of the input it takes. Cuts of one magnitude keep their order.
    magnitude: u32,
    edit: Edit,
}

fn magnitude(part: usize, whole: usize) -> u32 {
    (part * 1024 / whole).max(1).ilog2()
}

pub fn largest_first(document: &Document) -> Vec<Edit> {
    let mut cuts = line_cuts(document);
    cuts.extend(column_cuts(document));
    cuts.extend(test_cuts(document));
    cuts.sort_by_key(|cut| Reverse(cut.magnitude));
    cuts.into_iter().map(|cut| cut.edit).collect()
}

/// Halves, then quarters, and so on down to single ones. Of very many, the small ones wait until
/// the large ones have gone.
fn pieces(whole: Range<usize>) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut size = whole.len().div_ceil(2);
    while size > 0 && whole.len() / size <= MOST_PIECES {
        let starts = whole.clone().step_by(size);
        pieces.extend(starts.map(|start| start..whole.end.min(start + size)));
        size = if size == 1 { 0 } else { size.div_ceil(2) };
    }
    pieces
}

/// The nearest numbers before `line` that `fits` accepts, given each one's value and line.
fn counters(
    document: &Document,
    line: usize,
    fits: impl Fn(usize, usize) -> bool,
) -> Vec<Option<Place>> {
    let mut nearby: Vec<usize> = (line.saturating_sub(COUNTER_DISTANCE)..line)
        .rev()
        .collect();
    if line > COUNTER_DISTANCE {
        nearby.push(0);
    }
    nearby
        .into_iter()
        .filter(|line| document.lines[*line].len() <= LONGEST_HEADER)
        .flat_map(|line| document.places_in(line))
        .filter(|place| {
            document
                .count(*place)
                .is_some_and(|count| fits(count, place.line))
        })
        .take(MOST_COUNTERS)
        .map(Some)
        .collect()
}

fn line_cuts(document: &Document) -> Vec<Cut> {
    let total = document.lines.len();
    if total < 2 {
        return Vec::new();
    }
    // The first line is most often a header, so it goes last.
    let mut ranges = pieces(1..total);
    ranges.push(0..1);
    let mut cuts = Vec::new();
    for lines in ranges {
        let mut counters_of_lines = counters(document, lines.start, |count, line| {
            count == total - line - 1
        });
        if counters_of_lines.is_empty() {
            // A count may be only about the number of lines: a tree has one edge less than nodes.
            counters_of_lines = counters(document, lines.start, |count, line| {
                count >= lines.len() && line + count + 2 >= lines.end && count <= total - line
            });
            counters_of_lines.push(None);
        }
        for counter in counters_of_lines {
            cuts.push(Cut {
                magnitude: magnitude(lines.len(), total),
                edit: Edit::Drop {
                    lines: Some(lines.clone()),
                    columns: None,
                    counter,
                },
            });
        }
    }
    cuts
}

/// A test starts like the first one, and is a few lines long or as long as its first line says.
fn test_cuts(document: &Document) -> Vec<Cut> {
    let lines = &document.lines;
    let total = lines.len();
    if total <= 2 || lines[0].len() != 1 {
        return Vec::new();
    }
    let Some(tests) = document
        .count(Place::FIRST)
        .filter(|it| (2..total - 1).contains(it))
    else {
        return Vec::new();
    };
    let is_border =
        |line: usize| line == total || (line < total && lines[line].len() == lines[1].len());
    let mut cuts = Vec::new();
    for start in (1..total).filter(|line| is_border(*line)).take(MOST_TESTS) {
        let mut lengths = BTreeSet::from([2, 3, (total - 1) / tests]);
        for place in document.places_in(start).take(3) {
            // Besides the lines that it counts, a test may have a header and a last line.
            if let Some(count) = document.count(place).filter(|count| *count < total) {
                lengths.extend(count..=count + 2);
            }
        }
        for length in lengths {
            if length > 1 && is_border(start + length) {
                cuts.push(Cut {
                    magnitude: magnitude(length, total),
                    edit: Edit::DropTest(start..start + length),
                });
            }
        }
    }
    cuts
}

/// Runs of lines that are equally wide, and so may be a grid or a table.
fn blocks(document: &Document) -> Vec<Range<usize>> {
    /// A few lines may be equally wide by chance.
    const CHANCE_RUNS: Range<usize> = 2..5;
    let all: Vec<usize> = (0..document.lines.len()).collect();
    let mut blocks = Vec::new();
    for run in all.chunk_by(|a, b| document.width(*a) == document.width(*b)) {
        let run = run[0]..run[0] + run.len();
        blocks.push(run.clone());
        // The first line might only be a header that looks like the rest.
        blocks.push(run.start + 1..run.end);
        if CHANCE_RUNS.contains(&run.len()) {
            blocks.extend(run.map(|line| line..line + 1));
        }
    }
    blocks.retain(|block| !block.is_empty() && document.width(block.start).columns > 1);
    blocks.truncate(MOST_BLOCKS);
    blocks
}

fn column_cuts(document: &Document) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for block in blocks(document) {
        let width = document.width(block.start);
        let mut counters = counters(document, block.start, |count, _| count == width.columns);
        // As in `3 9 8 7`, a list may have its count on its own line.
        let first = Place {
            line: block.start,
            token: 0,
        };
        let counts_itself = !width.are_characters
            && block.len() == 1
            && document.count(first) == Some(width.columns - 1);
        if counts_itself {
            counters.push(Some(first));
        }
        if counters.is_empty() {
            counters.push(None);
        }
        for dropped in pieces(usize::from(counts_itself)..width.columns) {
            let mut lines_too = vec![None];
            if block.len() == width.columns {
                lines_too.push(Some(block.start + dropped.start..block.start + dropped.end));
            }
            let columns = Columns {
                lines: block.clone(),
                dropped,
                are_characters: width.are_characters,
            };
            for lines in lines_too {
                cuts.extend(counters.iter().map(|&counter| Cut {
                    magnitude: magnitude(columns.dropped.len(), width.columns),
                    edit: Edit::Drop {
                        lines: lines.clone(),
                        columns: Some(columns.clone()),
                        counter,
                    },
                }));
            }
        }
    }
    cuts
}
