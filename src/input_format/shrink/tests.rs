use super::*;

const LIST: &str = "N:1..100000\nN values: a:-1e9..1e9";
const GRID: &str = "N:1..50 M:1..50\nN lines: row:[a-z]{M}";
const SQUARE: &str = "N:1..50\nN lines: N values: a:0..9";
const FLAT_GRID: &str = "N:1..9 M:1..9\nN*M values: a:0..9";
const TWO_LISTS: &str = "N:1..50\nN values: a:0..9\nN-1 values: b:0..9";
const PAIRS: &str = "N:1..50\n2*N values: a:0..9";
const PERMUTATION: &str = "N:1..50\nN values: p:1..N\npermutation(p)";
const RANGES: &str = "N:1..50 Q:1..50\nN values: a:0..9\nQ lines: l:1..N r:l..N";
const TREE: &str = "N:1..100000\nN-1 lines: u:1..N v:1..N\ntree(u, v)";
const TREE_FROM_ZERO: &str = "N:1..50\nN-1 lines: u:0..N-1 v:0..N-1\ntree(u, v)";
const GRAPH: &str =
    "N:2..50 M:N-1..99\nM lines: u:1..N v:1..N w:1..1e9\nconnected(u, v), simple(u, v)";
const TESTS: &str = "T:1..9\nT blocks:\n  n:1..50\n  n values: a:0..9\nsum(n) <= 99";
const SENTINEL: &str = "1..50 lines until \"0 0\": a:1..9 b:1..9";
const WORDS: &str = "s:[a-z]{1..50}\nt:[a-z]{s}";
const COMMANDS: &str =
    "Q:1..50\nQ lines:\n  either \"push\" x:0.00..9.99\n  or \"ask\" end:\"top\"|\"bottom\"";

fn format(text: &str) -> Format {
    Format::parse(text).unwrap()
}

fn proposals(format: &Format, input: &[u8]) -> Vec<Vec<u8>> {
    let shrinks = format.shrinks(input);
    (0..shrinks.count())
        .filter_map(|it| shrinks.apply(it))
        .collect()
}

/// The inputs are written with `/` for a line end.
#[track_caller]
fn assert_can_become(text: &str, input: &str, smaller: &str) {
    let lines = |text: &str| format!("{}\n", text.replace('/', "\n")).into_bytes();
    let proposals = proposals(&format(text), &lines(input));
    assert!(proposals.contains(&lines(smaller)), "{input} to {smaller}");
}

#[test]
fn the_first_proposals_take_at_least_half_of_a_list() {
    let proposals = proposals(&format(LIST), b"4\n9 8 7 6\n");
    assert_eq!(proposals[..2], [&b"1\n9\n"[..], b"2\n9 8\n"]);
}

#[test]
fn a_test_or_an_element_goes_with_its_count() {
    assert_can_become(TESTS, "3/2/5 6/1/7/2/8 9", "2/2/5 6/2/8 9");
    assert_can_become(TESTS, "2/2/5 6/2/8 9", "2/2/5 6/1/9");
    assert_can_become(COMMANDS, "2/push 1.50/ask top", "1/ask top");
}

#[test]
fn what_has_no_count_is_cut_too() {
    assert_can_become(SENTINEL, "1 2/3 4/5 6/0 0", "1 2/5 6/0 0");
    assert_can_become(WORDS, "abc/xyz", "ac/xz");
}

#[test]
fn a_grid_loses_rows_and_columns() {
    assert_can_become(GRID, "2 3/abc/def", "1 3/def");
    assert_can_become(GRID, "2 3/abc/def", "2 2/ac/df");
    assert_can_become(SQUARE, "3/1 2 3/4 5 6/7 8 9", "2/1 3/7 9");
    assert_can_become(FLAT_GRID, "2 3/1 2 3 4 5 6", "2 2/1 3 4 6");
}

#[test]
fn a_count_may_serve_several_lists_and_be_an_expression() {
    assert_can_become(TWO_LISTS, "3/1 2 3/8 9", "2/1 3/9");
    assert_can_become(PAIRS, "3/1 2 3 4 5 6", "2/1 2 5 6");
}

#[test]
fn an_index_goes_with_the_values_that_refer_to_it() {
    assert_can_become(PERMUTATION, "4/4 1 3 2", "3/3 1 2");
    assert_can_become(RANGES, "3 2/7 8 9/1 1/2 3", "2 1/8 9/1 2");
    assert_can_become(RANGES, "3 1/7 8 9/1 2", "2 1/7 9/1 1");
}

#[test]
fn a_vertex_goes_with_its_edges() {
    assert_can_become(TREE, "4/1 3/2 3/3 4", "3/1 2/2 3");
    assert_can_become(GRAPH, "3 3/1 2 5/2 3 6/1 3 7", "2 1/1 2 7");
}

#[test]
fn edges_are_contracted() {
    assert_can_become(TREE, "5/1 2/2 3/3 4/4 5", "3/1 2/2 3");
    assert_can_become(TREE_FROM_ZERO, "4/0 1/1 2/1 3", "3/0 1/0 2");
    assert_can_become(
        GRAPH,
        "4 4/1 2 5/2 3 6/3 4 7/1 4 8",
        "3 3/1 2 5/2 3 7/1 3 8",
    );
}

#[test]
fn numbers_are_lowered_alone_with_their_equals_and_by_rank() {
    assert_can_become(LIST, "2/-70 5", "2/0 5");
    assert_can_become(LIST, "3/70 5 70", "3/7 5 7");
    assert_can_become(LIST, "5/900 -40 0 35 900", "5/2 -1 0 1 2");
}

#[test]
fn letters_are_simplified_alone_and_with_their_equals() {
    assert_can_become(WORDS, "zz/zy", "za/zy");
    assert_can_become(WORDS, "zz/zy", "aa/ay");
}

#[test]
fn an_input_that_does_not_fit_gets_no_proposals() {
    assert_eq!(format(LIST).shrinks(b"3\n1 2\n").count(), 0);
}

#[test]
fn a_large_tree_gets_few_proposals_and_can_be_halved() {
    let edges: String = (2..=20_000)
        .map(|it| format!("{} {it}\n", it / 2))
        .collect();
    let shrinks = format(TREE).shrinks(format!("20000\n{edges}").as_bytes());
    assert!(shrinks.count() < 3000, "{}", shrinks.count());
    let mut first = (0..6).filter_map(|index| shrinks.apply(index));
    assert!(first.any(|it| it.starts_with(b"10000\n")));
}

#[test]
fn every_chain_of_proposals_is_valid_and_ends() {
    const LONGEST_CHAIN: usize = 1000;
    let formats = [
        LIST,
        GRID,
        SQUARE,
        FLAT_GRID,
        TWO_LISTS,
        PAIRS,
        PERMUTATION,
        RANGES,
        TREE,
        TREE_FROM_ZERO,
        GRAPH,
        TESTS,
        SENTINEL,
        WORDS,
        COMMANDS,
    ];
    for text in formats {
        let format = format(text);
        for seed in 0..3 {
            let mut random = fastrand::Rng::with_seed(seed.into());
            let mut input = format.generate(seed, 6).unwrap();
            for step in 0.. {
                assert!(step < LONGEST_CHAIN, "{text}, seed {seed}");
                let proposals = proposals(&format, &input);
                for proposal in &proposals {
                    assert!(format.read(proposal).is_ok(), "{text}, seed {seed}");
                    assert!(proposal.len() <= input.len() && *proposal != input);
                }
                let Some(next) = random.choice(proposals) else {
                    break;
                };
                input = next;
            }
        }
    }
}
