use super::*;

/// Another algorithm on another representation: relax every cell until nothing improves.
fn by_relaxation(input: &str) -> Option<u16> {
    let grid: Vec<&[u8]> = input.lines().skip(1).map(str::as_bytes).collect();
    let rows = grid.len();
    let columns = grid[0].len();
    let mut best = vec![vec![None::<u16>; columns]; rows];
    best[0][0] = (grid[0][0] == b'1').then_some(1);
    loop {
        let before = best.clone();
        for row in 0..rows {
            for column in 0..columns {
                if grid[row][column] == b'1' {
                    best[row][column] = relaxed(&best, row, column);
                }
            }
        }
        if best == before {
            return best[rows - 1][columns - 1];
        }
    }
}

/// The shortest way to a place that is known already, or that leads through a neighbour.
fn relaxed(best: &[Vec<Option<u16>>], row: usize, column: usize) -> Option<u16> {
    let around = [
        (row.wrapping_sub(1), column),
        (row + 1, column),
        (row, column.wrapping_sub(1)),
        (row, column + 1),
    ];
    let through = around
        .into_iter()
        .filter_map(|(row, column)| *best.get(row)?.get(column)?)
        .map(|cells| cells + 1);
    through.chain(best[row][column]).min()
}

fn assert_agrees_with_relaxation(input: &str) {
    assert_eq!(
        solve(input.as_bytes()).ok(),
        by_relaxation(input),
        "{input}"
    );
}

#[test]
fn agrees_with_relaxation_on_every_small_grid() {
    const MOST_CELLS: usize = 15;
    for rows in 2..=MOST_CELLS / 2 {
        for columns in 2..=MOST_CELLS / rows {
            for bits in 0..1u32 << (rows * columns) {
                let is_open = |row, column| bits >> (row * columns + column) & 1 == 1;
                assert_agrees_with_relaxation(&Maze::from_fn(rows, columns, is_open).to_string());
            }
        }
    }
}

#[test]
fn agrees_with_relaxation_on_generated_mazes() {
    for seed in 0..400 {
        let input = generate(&[seed.to_string(), (1 + seed % 25).to_string()]).unwrap();
        assert_eq!(validate(input.as_bytes()), Ok(()), "{input}");
        assert_agrees_with_relaxation(&input);
    }
}

#[test]
fn pasted_grids_are_solved_but_not_valid() {
    for input in [
        "2 2\r\n11\r\n01\r\n",
        "2\t2\n1\t1\n0 1\n",
        "\n2 2\n\n11 \n01",
        "\u{feff}2 2\n1\u{a0}1\n01\n\n",
        "2 2\n11\n01",
    ] {
        assert_eq!(solve(input.as_bytes()), Ok(3), "{input:?}");
        assert!(validate(input.as_bytes()).is_err(), "{input:?}");
    }
}

#[test]
fn faults_are_placed_by_line_and_column() {
    for (input, message) in [
        ("", "line 1, column 1: the input is empty"),
        ("2\n", "line 1, column 2: the number of columns is missing"),
        (
            "2 101\n",
            "line 1, column 3: the number of columns must be from 2 to 100",
        ),
        ("2 2\n1x\n11\n", "line 2, column 2: `x` is not a cell"),
        ("2 2\n111\n11\n", "line 2, column 3: the row has more than"),
        ("2 3\n111\n11\n", "line 3, column 3: the row has 2 cells"),
        ("2 2\n11\n", "line 3, column 1: row 2 of 2 is missing"),
        (
            "2 2\n11\n11\n11\n",
            "line 4, column 1: the size says 2 rows",
        ),
        ("2 2\n01\n11\n", "line 2, column 1: the start is a wall"),
        (
            "2 2\n10\n01\n",
            "line 3, column 2: the exit cannot be reached",
        ),
    ] {
        let fault = solve(input.as_bytes()).unwrap_err();
        assert!(fault.starts_with(message), "{input:?}: {fault}");
    }
}

#[test]
fn the_picture_shows_a_shortest_path() {
    assert_eq!(
        draw_text(b"2 3\n101\n111\n").unwrap(),
        "o # .\no o o\no: a shortest path, 4 cells\n"
    );
}
