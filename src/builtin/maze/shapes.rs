//! The shapes of maze that the generator makes.
//!
//! Problems keep the files that were made with these, and `gen --check` compares them. So the maze
//! for a given seed must never change: add a shape, do not improve one.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::Maze;

/// Makes a solvable maze of so many rows and columns.
pub type Shape = fn(&mut Dice, usize, usize) -> Maze;

/// Each shape, by its name on the command line.
pub const SHAPES: [(&str, Shape); 13] = [
    ("open", open),
    ("sparse", sparse),
    ("random", random),
    ("dense", dense),
    ("perfect", perfect),
    ("loops", loops),
    ("snake", snake),
    ("border", border),
    ("stairs", stairs),
    ("winding", winding),
    ("rooms", rooms),
    ("burst", burst),
    ("zigzag", zigzag),
];

/// What [`any_shape`] draws from. A shape that is listed twice comes twice as often.
const MIX: [Shape; 12] = [
    open, sparse, sparse, random, random, dense, perfect, loops, snake, winding, winding, winding,
];

/// Random numbers that are the same for a seed on every machine.
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A number from 0 to `bound - 1`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    /// True `chance` times in a hundred.
    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }
}

/// A maze of a shape that the dice choose.
pub fn any_shape(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let shape = MIX[dice.below(MIX.len())];
    shape(dice, rows, columns)
}

/// Opens the walls on a random way from the exit to the part that the start reaches.
fn connected(dice: &mut Dice, mut maze: Maze) -> Maze {
    maze.set(0, 0, true);
    let reached = maze.distances();
    let (mut row, mut column) = maze.place(maze.exit());
    while reached[maze.cell(row, column)] == 0 {
        maze.set(row, column, true);
        if dice.below(row + column) < row {
            row -= 1;
        } else {
            column -= 1;
        }
    }
    maze
}

fn open(_dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    Maze::from_fn(rows, columns, |_, _| true)
}

fn sparse(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    scattered(dice, rows, columns, 12)
}

fn random(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    scattered(dice, rows, columns, 30)
}

fn dense(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    scattered(dice, rows, columns, 45)
}

fn scattered(dice: &mut Dice, rows: usize, columns: usize, percent_walls: usize) -> Maze {
    let maze = Maze::from_fn(rows, columns, |_, _| !dice.percent(percent_walls));
    connected(dice, maze)
}

/// One corridor along the top and down the right side.
fn border(_dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    Maze::from_fn(rows, columns, |row, column| {
        row == 0 || column + 1 == columns
    })
}

/// Corridors with exactly one way between any two cells.
fn perfect(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let mut maze = Maze::walled(rows, columns);
    maze.set(0, 0, true);
    let mut trail = vec![(0_usize, 0_usize)];
    while let Some(&(row, column)) = trail.last() {
        let jumps = [
            (row.wrapping_sub(2), column),
            (row + 2, column),
            (row, column.wrapping_sub(2)),
            (row, column + 2),
        ];
        let fresh: Vec<_> = jumps
            .into_iter()
            .filter(|&(row, column)| row < rows && column < columns && !maze.is_open(row, column))
            .collect();
        if fresh.is_empty() {
            trail.pop();
            continue;
        }
        let (next_row, next_column) = fresh[dice.below(fresh.len())];
        maze.set((row + next_row) / 2, (column + next_column) / 2, true);
        maze.set(next_row, next_column, true);
        trail.push((next_row, next_column));
    }
    connected(dice, maze)
}

/// Corridors with shortcuts, so that the first way found is rarely the best.
fn loops(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let maze = perfect(dice, rows, columns);
    Maze::from_fn(rows, columns, |row, column| {
        maze.is_open(row, column) || dice.percent(10)
    })
}

/// One corridor that sweeps every other row.
fn snake(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let turn = |row: usize| if row % 4 == 1 { columns - 1 } else { 0 };
    let maze = Maze::from_fn(rows, columns, |row, column| {
        row % 2 == 0 || column == turn(row)
    });
    connected(dice, maze)
}

/// Steps down the diagonal.
fn stairs(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let maze = Maze::from_fn(rows, columns, |row, column| {
        column == row || column == row + 1
    });
    connected(dice, maze)
}

/// Walls are put up across the shortest path for as long as another remains.
fn winding(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    /// Each try searches the whole maze, so a large one gets no more than this.
    const MOST_TRIES: usize = 3000;
    let mut maze = open(dice, rows, columns);
    let mut path = maze.shortest_path();
    for _ in 0..(rows * columns).min(MOST_TRIES) {
        let cell = path[dice.below(path.len())];
        maze.open[cell] = false;
        let detour = maze.shortest_path();
        if detour.is_empty() {
            maze.open[cell] = true;
        } else {
            path = detour;
        }
    }
    maze
}

/// A chain of open halls: very many equally short paths.
fn rooms(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let door = |row: usize| if row % 20 == 9 { columns - 1 } else { 0 };
    let maze = Maze::from_fn(rows, columns, |row, column| {
        row % 10 != 9 || column == door(row)
    });
    connected(dice, maze)
}

/// A corridor to the middle of an open hall, from where the search spreads to all sides at once.
fn burst(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let middle = rows / 2;
    let centre = columns / 2;
    let corridor =
        |row, column| (column == 0 && row <= middle) || (row == middle && column <= centre);
    let lining = |row: usize, column| {
        (column == 1 && row <= middle) || (row.abs_diff(middle) == 1 && column < centre)
    };
    let maze = Maze::from_fn(rows, columns, |row, column| {
        corridor(row, column) || !lining(row, column)
    });
    connected(dice, maze)
}

/// A staircase along every third diagonal: the path covers nearly two thirds of the cells.
fn zigzag(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let is_door = |row: usize, column: usize| match (row + column) % 6 {
        2 => row == 0 || column + 1 == columns,
        _ => column == 0 || row + 1 == rows,
    };
    let maze = Maze::from_fn(rows, columns, |row, column| {
        (row + column) % 3 != 2 || is_door(row, column)
    });
    connected(dice, maze)
}
