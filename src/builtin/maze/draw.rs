//! Pictures of a maze with one shortest path.

use std::fmt::Write;

use super::Maze;
use super::parse::parse;

/// The side of a cell in the SVG picture.
const CELL_PIXELS: usize = 28;

/// The maze for a terminal: `#` is a wall, `.` is open, and `o` is on the path.
pub fn draw_text(input: &[u8]) -> Result<String, String> {
    let (maze, answer) = parse(input)?;
    let path = maze.shortest_path();
    let mut picture = String::new();
    for (row, column) in maze.places() {
        let sign = if !maze.is_open(row, column) {
            '#'
        } else if path.contains(&maze.cell(row, column)) {
            'o'
        } else {
            '.'
        };
        let ends_row = column + 1 == maze.columns;
        picture.push(sign);
        picture.push(if ends_row { '\n' } else { ' ' });
    }
    Ok(format!("{picture}o: a shortest path, {answer} cells\n"))
}

/// The maze for a web page, with the path as a line through the middles of its cells.
pub fn draw_svg(input: &[u8]) -> Result<String, String> {
    let (maze, answer) = parse(input)?;
    let Maze { rows, columns, .. } = maze;
    let mut walls = String::new();
    for (row, column) in maze.places() {
        if !maze.is_open(row, column) {
            let _ = write!(walls, "M{column} {row}h1v1h-1z");
        }
    }
    let mut path = String::new();
    for cell in maze.shortest_path() {
        let (row, column) = maze.place(cell);
        let _ = write!(path, "{column}.5,{row}.5 ");
    }
    Ok(format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' viewBox='0 0 {columns} {rows}'>\
         <title>A shortest path has {answer} cells</title>\
         <defs><pattern id='g' width='1' height='1' patternUnits='userSpaceOnUse'>\
         <rect width='1' height='1' fill='#fff' stroke='#cbd2da' stroke-width='.06'/></pattern></defs>\
         <rect width='{columns}' height='{rows}' fill='url(#g)'/><path d='{walls}' fill='#39424e'/>\
         <polyline points='{path}' fill='none' stroke='#1a7f37' stroke-width='.25' \
         stroke-linecap='round' stroke-linejoin='round'/></svg>",
        columns * CELL_PIXELS,
        rows * CELL_PIXELS,
    ))
}
