//! Tries every small maze, to learn how small a failing input can be.

use crate::support::*;

/// The smallest maze is 2 by 2.
const FEWEST_CELLS: usize = 4;

/// The fewest cells of a maze that `solution` fails on, among all mazes with fewer than `below`.
pub fn fewest_failing_cells(place: &Place, solution: &str, below: usize) -> Option<usize> {
    for cells in FEWEST_CELLS..below {
        if row_counts(cells).is_empty() {
            continue;
        }
        let problem = format!("all-{cells}");
        if !place.path(&problem).exists() {
            write_every_maze(place, &problem, cells);
        }
        let outcome = place.run(&format!("run {problem} {solution} --fail-fast -q"));
        if outcome.code == Some(1) {
            return Some(cells);
        }
    }
    None
}

/// How many rows a maze with this many cells can have. Each side is at least 2.
fn row_counts(cells: usize) -> Vec<usize> {
    (2..=cells / 2)
        .filter(|rows| cells.is_multiple_of(*rows))
        .collect()
}

/// Writes a problem whose cases are all the mazes with this many cells that have a way through.
fn write_every_maze(place: &Place, problem: &str, cells: usize) {
    place.write(&format!("{problem}/problem.toml"), "");
    // The first and the last cell are always open. Each bit of `pattern` decides one of the others.
    let inner_cells = cells - 2;
    for rows in row_counts(cells) {
        let columns = cells / rows;
        for pattern in 0..1_u32 << inner_cells {
            let grid = format!("1{pattern:0inner_cells$b}1").into_bytes();
            let Some(answer) = shortest_path(&grid, columns) else {
                continue;
            };
            let mut input = format!("{rows} {columns}").into_bytes();
            for row in grid.chunks(columns) {
                input.push(b'\n');
                input.extend(row);
            }
            let case = format!("{problem}/{rows}-{pattern}");
            place.write(&format!("{case}.in"), input);
            place.write(&format!("{case}.out"), answer.to_string());
        }
    }
}

/// The cells on a shortest path, by a flood fill that shares nothing with the built-in solver.
fn shortest_path(grid: &[u8], columns: usize) -> Option<usize> {
    let exit = grid.len() - 1;
    let mut reached = vec![0];
    for length in 1..=grid.len() {
        if reached.contains(&exit) {
            return Some(length);
        }
        reached = (0..grid.len())
            .filter(|cell| grid[*cell] == b'1')
            .filter(|cell| {
                reached
                    .iter()
                    .any(|near| distance(*near, *cell, columns) <= 1)
            })
            .collect();
    }
    None
}

/// The steps between two cells if there were no walls.
fn distance(from: usize, to: usize, columns: usize) -> usize {
    (from / columns).abs_diff(to / columns) + (from % columns).abs_diff(to % columns)
}
