use crate::input_format::Format;

const TREE: &str = "N:2..1000\nN-1 lines: u:1..N v:1..N\ntree(u, v)";
const LIST: &str = "N:1..6\nN values: a:-1000..1000";
const FORMATS: &[&str] = &[
    TREE,
    LIST,
    "N:2..1000 M:N-1..5000\nM lines: u:1..N v:1..N w:1..1e9\nconnected(u, v), simple(u, v)",
    "N:1..50 M:0..99\nM lines: u:1..N v:1..N\nacyclic(u, v), simple(u, v), connected(u, v)",
    "N:2..50\nN-1 lines: u:1..N v:1..N where u < v\ntree(u, v)",
    "N:1..99\nN values: p:1..N\npermutation(p)",
    "N:1..99\nN values: a:1..30\ndistinct(a), sorted(a)",
    "N:1..99\nN lines: x:1..5 y:1..5\ndistinct(x, y)",
    "N:1..99 where N % 2 == 0\nN lines: l:1..N r:1..N where l < r",
    "T:1..99\nT blocks:\n  n:1..99\n  n values: e:1..n\nsum(n) <= 100",
    "T:1..9\nT lines: n:1..99 m:1..99\nsum(n * m) <= 100",
    "N:1..99 S:1..1e9\nN values: a:1..1000\nsum(a) == S",
    "N:1..99 M:1..99\nN lines: row:[.#SE]{M}\ncount(row, \"S\") == 1, count(row, \"E\") == 1",
    "1..99 lines until \"0 0\": h:0..1 i:0..1",
    "T:1..99\nT lines:\n  either \"push\" f:0.00..9.99\n  or \"pop\"",
    "N:1..99\nN lines: s:[a-z]{1..9}\ndistinct(s), sorted(s)",
];

fn inputs(text: &str, size: u64, seeds: u32) -> Vec<String> {
    let format = Format::parse(text).unwrap_or_else(|fault| panic!("{text}: {}", fault.title));
    let made = (0..seeds).map(|seed| {
        format
            .generate(seed, size)
            .unwrap_or_else(|why| panic!("{text}: {why}"))
    });
    made.map(|input| String::from_utf8(input).unwrap())
        .collect()
}

fn numbers(input: &str) -> Vec<i64> {
    input
        .split_whitespace()
        .map(|it| it.parse().unwrap())
        .collect()
}

#[test]
fn every_format_gives_inputs_that_it_reads() {
    for text in FORMATS {
        let format = Format::parse(text).unwrap();
        for input in [1, 4, 60].iter().flat_map(|&size| inputs(text, size, 20)) {
            assert!(format.read(input.as_bytes()).is_ok(), "{text}\n{input}");
        }
    }
}

/// Users' `generated.lock` files depend on these bytes.
#[test]
fn the_bytes_never_change() {
    let all: String = FORMATS
        .iter()
        .flat_map(|text| inputs(text, 12, 5))
        .collect();
    assert_eq!(
        &blake3::hash(all.as_bytes()).to_hex()[..16],
        "e9806e4a1bc3aff8"
    );
}

#[test]
fn lists_reach_their_edges() {
    let lists: Vec<_> = inputs(LIST, 6, 200)
        .iter()
        .map(|it| numbers(it)[1..].to_vec())
        .collect();
    assert!(lists.iter().any(|list| list.len() == 1));
    for edge in [-1000, 0, 1000] {
        assert!(lists.iter().any(|list| list.contains(&edge)), "{edge}");
    }
    let full: Vec<_> = lists.iter().filter(|list| list.len() == 6).collect();
    assert!(full.iter().any(|list| list.iter().all(|&it| it == list[0])));
    assert!(
        full.iter()
            .any(|list| list.is_sorted() && list[0] < list[5])
    );
}

#[test]
fn trees_include_paths_and_stars() {
    let mut highest_degrees = Vec::new();
    for input in inputs(TREE, 20, 100) {
        let numbers = numbers(&input);
        assert!(numbers[0] <= 20);
        if numbers[0] == 20 {
            let degrees =
                (1..=20).map(|vertex| numbers[1..].iter().filter(|&&it| it == vertex).count());
            highest_degrees.push(degrees.max().unwrap());
        }
    }
    assert!(highest_degrees.contains(&2) && highest_degrees.contains(&19));
}

#[test]
fn what_cannot_be_made_is_named() {
    for (text, reason) in [
        ("N:5..9\nN values: a:1..3\ndistinct(a)", "distinct(a)"),
        ("1e6 lines: 1e6 values: a:1..3", "too large"),
    ] {
        let why = Format::parse(text).unwrap().generate(1, 10).unwrap_err();
        assert!(why.to_string().contains(reason), "{why}");
    }
}
