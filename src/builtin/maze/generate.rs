//! Seeded mazes: `SEED SIZE [SHAPE] [ROWSxCOLUMNS] [transposed]`.
//!
//! Problems keep the files that this made, and `gen --check` compares them. So the maze for
//! given arguments must never change: add a shape, do not improve one.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{Maze, SIDES};

type Shape = fn(&mut Dice, usize, usize) -> Maze;

const SHAPES: [(&str, Shape); 13] = [
    ("open", |_, rows, columns| {
        Maze::from_fn(rows, columns, |_, _| true)
    }),
    ("sparse", |dice, rows, columns| {
        scattered(dice, rows, columns, 12)
    }),
    ("random", |dice, rows, columns| {
        scattered(dice, rows, columns, 30)
    }),
    ("dense", |dice, rows, columns| {
        scattered(dice, rows, columns, 45)
    }),
    ("perfect", perfect),
    ("loops", loops),
    ("snake", snake),
    ("border", |_, rows, columns| {
        Maze::from_fn(rows, columns, |row, column| {
            row == 0 || column + 1 == columns
        })
    }),
    ("stairs", stairs),
    ("winding", winding),
    ("rooms", rooms),
    ("burst", burst),
    ("zigzag", zigzag),
];

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }
}

pub fn generate(args: &[String]) -> Result<String, String> {
    let usage = || {
        let shapes = SHAPES.map(|shape| shape.0).join(", ");
        format!(
            "usage: SEED SIZE [SHAPE] [ROWSxCOLUMNS] [transposed], with sides from 2 to 100 and a shape of: {shapes}"
        )
    };
    let [seed, size, options @ ..] = args else {
        return Err(usage());
    };
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.parse::<u64>().map_err(|_| usage())?.to_le_bytes());
    let mut dice = Dice(ChaCha8Rng::from_seed(key));
    let side = size
        .parse::<usize>()
        .map_err(|_| usage())?
        .clamp(*SIDES.start(), *SIDES.end());

    let (mut shape, mut sides, mut transposed) = (None, None, false);
    for option in options {
        if let Some(named) = SHAPES.iter().find(|shape| shape.0 == option) {
            shape = Some(named.1);
        } else if option == "transposed" {
            transposed = true;
        } else {
            sides = Some(
                parse_sides(option)
                    .ok_or_else(|| format!("`{option}` is not understood; {}", usage()))?,
            );
        }
    }
    let maze = match shape {
        Some(shape) => {
            let (rows, columns) = sides.unwrap_or((side, side));
            shape(&mut dice, rows, columns)
        }
        None => {
            let (rows, columns) =
                sides.unwrap_or_else(|| (2 + dice.below(side - 1), 2 + dice.below(side - 1)));
            transposed ^= sides.is_none() && dice.percent(50);
            any_shape(&mut dice, rows, columns)
        }
    };
    let flipped = || {
        Maze::from_fn(maze.columns, maze.rows, |row, column| {
            maze.is_open(column, row)
        })
    };
    Ok(if transposed {
        flipped().to_string()
    } else {
        maze.to_string()
    })
}

fn parse_sides(text: &str) -> Option<(usize, usize)> {
    let (rows, columns) = text.split_once('x')?;
    let side = |text: &str| text.parse().ok().filter(|side| SIDES.contains(side));
    side(rows).zip(side(columns))
}

fn any_shape(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    const MIX: [usize; 12] = [0, 1, 1, 2, 2, 3, 4, 5, 6, 9, 9, 9];
    SHAPES[MIX[dice.below(MIX.len())]].1(dice, rows, columns)
}

/// Opens the walls on a random way from the exit to the part that the start reaches.
fn connected(dice: &mut Dice, mut maze: Maze) -> Maze {
    maze.set(0, 0, true);
    let reached = maze.distances();
    let (mut row, mut column) = (maze.rows - 1, maze.columns - 1);
    while reached[maze.cell(row, column)] == 0 {
        maze.set(row, column, true);
        if dice.below(row + column) < row {
            row -= 1
        } else {
            column -= 1
        }
    }
    maze
}

fn scattered(dice: &mut Dice, rows: usize, columns: usize, walls: usize) -> Maze {
    let maze = Maze::from_fn(rows, columns, |_, _| !dice.percent(walls));
    connected(dice, maze)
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
            .filter(|(r, c)| *r < rows && *c < columns && !maze.is_open(*r, *c))
            .collect();
        if fresh.is_empty() {
            trail.pop();
            continue;
        }
        let next = fresh[dice.below(fresh.len())];
        maze.set((row + next.0) / 2, (column + next.1) / 2, true);
        maze.set(next.0, next.1, true);
        trail.push(next);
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
    connected(
        dice,
        Maze::from_fn(rows, columns, |row, column| {
            row % 2 == 0 || column == turn(row)
        }),
    )
}

fn stairs(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    connected(
        dice,
        Maze::from_fn(rows, columns, |row, column| {
            column == row || column == row + 1
        }),
    )
}

/// Walls are put up across the shortest path for as long as another remains.
fn winding(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let mut maze = Maze::from_fn(rows, columns, |_, _| true);
    let mut path = maze.shortest_path();
    for _ in 0..(rows * columns).min(3000) {
        let cell = path[dice.below(path.len())];
        maze.open[cell] = false;
        match maze.shortest_path() {
            detour if detour.is_empty() => maze.open[cell] = true,
            detour => path = detour,
        }
    }
    maze
}

/// A chain of open halls: very many equally short paths.
fn rooms(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let door = |row: usize| if row % 20 == 9 { columns - 1 } else { 0 };
    connected(
        dice,
        Maze::from_fn(rows, columns, |row, column| {
            row % 10 != 9 || column == door(row)
        }),
    )
}

/// A corridor to the middle of an open hall, from where the search spreads to all sides at once.
fn burst(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let (middle, centre) = (rows / 2, columns / 2);
    let corridor =
        |row, column| (column == 0 && row <= middle) || (row == middle && column <= centre);
    let lining = |row: usize, column| {
        (column == 1 && row <= middle) || (row.abs_diff(middle) == 1 && column < centre)
    };
    connected(
        dice,
        Maze::from_fn(rows, columns, |row, column| {
            corridor(row, column) || !lining(row, column)
        }),
    )
}

/// A staircase along every third diagonal: the path covers nearly two thirds of the cells.
fn zigzag(dice: &mut Dice, rows: usize, columns: usize) -> Maze {
    let is_door = |row: usize, column: usize| match (row + column) % 6 {
        2 => row == 0 || column + 1 == columns,
        _ => column == 0 || row + 1 == rows,
    };
    connected(
        dice,
        Maze::from_fn(rows, columns, |row, column| {
            (row + column) % 3 != 2 || is_door(row, column)
        }),
    )
}
