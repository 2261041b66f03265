//! Seeded mazes: `SEED SIZE [SHAPE] [ROWSxCOLUMNS] [transposed]`.
//!
//! Problems keep the files that this made, and `gen --check` compares them. So the maze for given
//! arguments must never change, and neither must the order in which the dice are thrown.

use super::shapes::{Dice, SHAPES, Shape, any_shape};
use super::{Maze, SIDES};

/// What the arguments ask for.
struct Request {
    seed: u64,
    /// The side of a named shape, and the longest side of a random one.
    size: usize,
    shape: Option<Shape>,
    /// Rows and columns, which outrank `size`.
    sides: Option<(usize, usize)>,
    is_transposed: bool,
}

/// The maze that `args` stand for, in the judge's format.
pub fn generate(args: &[String]) -> Result<String, String> {
    Ok(Request::parse(args)?.maze().to_string())
}

impl Request {
    fn parse(args: &[String]) -> Result<Self, String> {
        let [seed, size, options @ ..] = args else {
            return Err(usage());
        };
        let (Ok(seed), Ok(size)) = (seed.parse(), size.parse::<usize>()) else {
            return Err(usage());
        };
        let mut request = Self {
            seed,
            size: size.clamp(*SIDES.start(), *SIDES.end()),
            shape: None,
            sides: None,
            is_transposed: false,
        };
        for option in options {
            if let Some((_, shape)) = SHAPES.iter().find(|(name, _)| name == option) {
                request.shape = Some(*shape);
            } else if option == "transposed" {
                request.is_transposed = true;
            } else if let Some(sides) = parse_sides(option) {
                request.sides = Some(sides);
            } else {
                return Err(format!("`{option}` is not understood; {}", usage()));
            }
        }
        Ok(request)
    }

    fn maze(&self) -> Maze {
        let mut dice = Dice::new(self.seed);
        let mut is_transposed = self.is_transposed;
        let (rows, columns) = if let Some(sides) = self.sides {
            sides
        } else if self.shape.is_some() {
            (self.size, self.size)
        } else {
            let rows = self.random_side(&mut dice);
            let columns = self.random_side(&mut dice);
            if dice.percent(50) {
                is_transposed = !is_transposed;
            }
            (rows, columns)
        };
        let shape = self.shape.unwrap_or(any_shape);
        let maze = shape(&mut dice, rows, columns);
        if is_transposed {
            maze.transposed()
        } else {
            maze
        }
    }

    fn random_side(&self, dice: &mut Dice) -> usize {
        let shortest = *SIDES.start();
        shortest + dice.below(self.size - shortest + 1)
    }
}

fn usage() -> String {
    let shapes = SHAPES.map(|(name, _)| name).join(", ");
    format!(
        "usage: SEED SIZE [SHAPE] [ROWSxCOLUMNS] [transposed], \
         with sides from 2 to 100 and a shape of: {shapes}"
    )
}

fn parse_sides(text: &str) -> Option<(usize, usize)> {
    let (rows, columns) = text.split_once('x')?;
    let side = |text: &str| text.parse().ok().filter(|side| SIDES.contains(side));
    side(rows).zip(side(columns))
}
