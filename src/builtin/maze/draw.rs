//! Pictures of a maze with one shortest path.

use std::fmt::Write;

use super::parse::parse;

pub fn draw_text(input: &[u8]) -> Result<String, String> {
    let (maze, answer) = parse(input)?;
    let path = maze.shortest_path();
    let mut picture = String::new();
    for (row, column) in maze.places() {
        picture.push(match maze.is_open(row, column) {
            true if path.contains(&maze.cell(row, column)) => 'o',
            true => '.',
            false => '#',
        });
        picture.push(if column + 1 == maze.columns {
            '\n'
        } else {
            ' '
        });
    }
    Ok(format!("{picture}o: a shortest path, {answer} cells\n"))
}

pub fn draw_svg(input: &[u8]) -> Result<String, String> {
    const CELL: usize = 28;
    let (maze, answer) = parse(input)?;
    let (rows, columns) = (maze.rows, maze.columns);
    let (mut walls, mut path) = (String::new(), String::new());
    for (row, column) in maze
        .places()
        .filter(|(row, column)| !maze.is_open(*row, *column))
    {
        let _ = write!(walls, "M{column} {row}h1v1h-1z");
    }
    for cell in maze.shortest_path() {
        let _ = write!(
            path,
            "{}.5,{}.5 ",
            cell % (columns + 2) - 1,
            cell / (columns + 2) - 1
        );
    }
    Ok(format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' viewBox='0 0 {columns} {rows}'>\
         <title>A shortest path has {answer} cells</title>\
         <defs><pattern id='g' width='1' height='1' patternUnits='userSpaceOnUse'>\
         <rect width='1' height='1' fill='#fff' stroke='#cbd2da' stroke-width='.06'/></pattern></defs>\
         <rect width='{columns}' height='{rows}' fill='url(#g)'/><path d='{walls}' fill='#39424e'/>\
         <polyline points='{path}' fill='none' stroke='#1a7f37' stroke-width='.25' \
         stroke-linecap='round' stroke-linejoin='round'/></svg>",
        columns * CELL,
        rows * CELL,
    ))
}
