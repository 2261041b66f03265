//! The language as a whole: what is parsed, printed, read and written agrees.

use fastrand::Rng;

use super::grammar::*;

const GRAPH: &str =
    "N:2..1000 M:N-1..5000\nM lines: u:1..N v:1..N w:1..1e9\nconnected(u, v), simple(u, v)\n";
const TESTS: &str =
    "T:1..3\nT blocks:\n  n:0..5\n  n values: a:1..n\n  permutation(a)\nsum(n) <= 6\n";
const COMMANDS: &str =
    "1..3 lines until \"end\":\n  either \"add\" x:0.00..9.99\n  or \"say\" s:[a-z ]{0..5}\n";
const GRID: &str = "N:1..3\nN lines: row:[.#S]{N}\ncount(row, \"S\") == 1\n";
const TREE: &str = "N:1..1e18\n0..9 lines: u:1..N v:1..N\ntree(u, v)\n";
const ORDER: &str = "1..9 lines: u:1..9 v:1..9\nacyclic(u, v)\n";
const LIST: &str =
    "(0..3 values until \"0\": a:-9..9) x:unpadded(0.00..10)\nsorted(a), distinct(a)\n";

fn parsed(text: &str) -> Format {
    Format::parse(text).unwrap_or_else(|fault| panic!("{fault:?} in\n{text}"))
}

#[test]
fn a_format_is_printed_as_people_write_it() {
    for text in [GRAPH, TESTS, COMMANDS, GRID, TREE, ORDER] {
        assert_eq!(parsed(text).to_string(), text);
    }
}

#[test]
fn a_valid_input_is_written_as_it_was_read() {
    for (format, input) in [
        (GRAPH, "3 2\n1 2 5\n3 2 1000000000\n"),
        (TESTS, "3\n2\n2 1\n0\n\n2\n1 2\n"),
        (COMMANDS, "add 0.50\nsay a b\nsay\nend\n"),
        (GRID, "2\n.S\n##\n"),
        (TREE, "1\n"),
        (ORDER, "1 2\n1 3\n2 3\n1 2\n"),
        (LIST, "-2 5 0 2.5\n"),
        (LIST, "0 10\n"),
    ] {
        let format = parsed(format);
        let record = format.read(input.as_bytes()).unwrap();
        assert_eq!(format.write(&record), input.as_bytes());
        assert_eq!(format.read(input.trim_end().as_bytes()), Ok(record));
    }
}

#[rustfmt::skip]
const MISFITS: &[(&str, &str, &str)] = &[
    (GRAPH, "", "line 1, column 1: expected N (an integer), found the end of the input"),
    (GRAPH, "3 1\n", "line 1, column 3: M is 1, but must be from 2 to 5000"),
    (GRAPH, "2  1\n", "line 1, column 3: expected M (an integer), found an extra blank"),
    (GRAPH, "2 1 \n", "line 1, column 4: expected the end of the line, found an extra blank"),
    (GRAPH, "02 1\n", "found `02`"),
    (GRAPH, "2 1\r\n", "found `1\\r`"),
    (GRAPH, "2 1\n1 2 3\n\n", "line 3, column 1: expected the end of the input, found an empty line"),
    (GRAPH, "3 2\n1 2 1\n2 1 1\n", "connected(u, v) does not hold: no path joins 1 and 3"),
    (GRAPH, "2 2\n1 2 1\n2 1 1\n", "line 3, column 1: simple(u, v) does not hold"),
    (TESTS, "1\n2\n1 1\n", "line 3, column 3: permutation(a) does not hold"),
    (TESTS, "2\n4\n1 2 3 4\n3\n1 2 3\n", "sum(n) <= 6 does not hold: its sides are 7 and 6"),
    (TESTS, "1\n0\n", "line 3, column 1: expected the end of the line"),
    (COMMANDS, "pop\n", "expected \"add\" or \"say\", found `pop`"),
    (COMMANDS, "add 0.5\nend\n", "a decimal with exactly 2"),
    (COMMANDS, "say a\n", "line 2, column 1: expected \"end\""),
    (COMMANDS, "end\n", "ends after 0 of at least 1"),
    (GRID, "2\n.S\n.x\n", "line 3, column 2: row has `x`"),
    (GRID, "2\nS.\n.S\n", "its sides are 2 and 1"),
    (TREE, "3\n1 2\n2 1\n", "line 3, column 1: tree(u, v) does not hold: this edge closes a cycle"),
    (TREE, "1000000000000000000\n", "need more edges"),
    (ORDER, "1 2\n2 3\n3 1\n", "line 3, column 1: acyclic(u, v) does not hold"),
    (LIST, "2 1 0 1\n", "line 1, column 3: sorted(a) does not hold"),
    (LIST, "1 2 3 4 0 1\n", "line 1, column 7: expected the end of a repeat of at most 3"),
    (LIST, "-0 0 1\n", "found `-0`"),
    ("N:1..999 x:1..9^N", "999 1\n", "overflow"),
    ("1e7 values: 1e7 values: 0 values: a:1", "\n", "too many rounds are empty"),
];

#[test]
fn a_misfit_names_its_place_and_its_cause() {
    for (format, input, expected) in MISFITS {
        let misfit = parsed(format).check(input.as_bytes()).unwrap_err();
        assert!(misfit.to_string().contains(expected), "{input:?}: {misfit}");
    }
}

#[rustfmt::skip]
const FAULTS: &[(&str, &str, &str)] = &[
    ("N:1..9\nn lines: a:1..9", "n", "did you mean `N`?"),
    ("a:1..9\ndistinct(a)", "a", "needs fields of a repeat"),
    ("3 values: a:1..9\na < 5", "a", "sum(a)"),
    ("3 values: a:1..9\ndistnct(a)", "distnct", "did you mean `distinct`?"),
    ("3 values: a:1..9\n3 values: b:1..9\ndistinct(a, b)", "distinct(a, b)", "same round"),
    ("3 lines: n:1..9 a:1..n\npermutation(a)", "permutation(a)", "from round to round"),
    ("a:9..1", "9..1", "empty"),
    ("a:1..9 a:1..9", "a", "declared twice"),
    ("a:1..1e99", "1e99", "too long"),
    ("a:1..9^999", "1..9^999", "cannot be computed"),
    ("1e9 lines: a:1", "1e9", "size"),
    ("1..9 lines: a:1\nb:1", "b", "rest of the input"),
    ("3 blocks:\na:1", "3 blocks:", "no line"),
    ("a:1\n  b:1", "b", "indented"),
    ("s:[a-z", "[a-z", "never closed"),
    ("a:1..9, b:1..9", ",", "blank between"),
    ("either \"a\"\nor \"a\"", "\"a\"", "two choices"),
    ("a:((((((((((((((((((((((((((1", "(", "too deeply"),
];

#[test]
fn a_fault_points_into_the_text() {
    for (text, marked, expected) in FAULTS {
        let fault = Format::parse(text).unwrap_err();
        assert_eq!(&text[fault.span.clone()], *marked, "{fault:?}");
        assert!(
            format!("{} {}", fault.title, fault.help).contains(expected),
            "{fault:?}"
        );
    }
}

#[test]
fn the_examples_of_the_manual_are_formats() {
    let examples: Vec<_> = include_str!("../../docs/input-format.md")
        .split("```text\n")
        .skip(1)
        .collect();
    assert!(!examples.is_empty());
    for example in examples {
        parsed(example.split("```").next().unwrap());
    }
}

#[test]
fn any_format_is_parsed_as_it_was_printed() {
    for seed in 0..1000 {
        let mut maker = Maker {
            random: Rng::with_seed(seed),
            fields: 0,
        };
        let format = Format {
            body: maker.lines(&[], 3),
        };
        assert_eq!(parsed(&format.to_string()), format, "seed {seed}");
    }
}

/// Makes random formats. `known` are the names in sight.
struct Maker {
    random: Rng,
    fields: usize,
}

impl Maker {
    fn lines(&mut self, known: &[String], depth: usize) -> Vec<Part> {
        let mut known = known.to_vec();
        let mut body = Vec::new();
        for _ in 0..self.random.usize(1..4) {
            body.extend(self.items(&mut known, depth));
            match self.random.u8(..4) {
                0 if depth > 0 => {
                    let inner = self.lines(&known, depth - 1);
                    body.push(self.repeat(&known, inner));
                }
                1 if depth > 0 => {
                    let bodies = ["a", "\"#"].map(|word| {
                        [
                            vec![Part::Keyword(word.into())],
                            self.lines(&known, depth - 1),
                        ]
                        .concat()
                    });
                    body.push(Part::Choice(bodies.into()));
                }
                _ => body.push(Part::LineEnd),
            }
        }
        body
    }

    fn items(&mut self, known: &mut Vec<String>, depth: usize) -> Vec<Part> {
        let mut items = Vec::new();
        for _ in 0..self.random.usize(..3) {
            match self.random.u8(..4) {
                0 if depth > 0 => {
                    let mut inside = known.clone();
                    let first = self.field(&mut inside);
                    let rule = Rule::Distinct(inside[known.len()..].to_vec());
                    let inner = [vec![first], self.items(&mut inside, depth - 1)].concat();
                    items.extend([self.repeat(known, inner), Part::Rule(rule)]);
                }
                1 => items.push(Part::Rule(Rule::Compare(
                    self.expression(known, 2),
                    Relation::Less,
                    self.expression(known, 2),
                ))),
                _ => items.push(self.field(known)),
            }
        }
        items
    }

    fn repeat(&mut self, known: &[String], body: Vec<Part>) -> Part {
        let mut rounds = self.bounds(known);
        let mut end = End::Sentinel("-1".into());
        if self.random.bool() {
            rounds.least = rounds.most.clone();
            end = End::Count;
        }
        Part::Repeat(Repeat { rounds, end, body })
    }

    fn field(&mut self, known: &mut Vec<String>) -> Part {
        let bounds = self.bounds(known);
        let kind = match self.random.u8(..3) {
            0 => Kind::Integer(bounds),
            1 => Kind::Decimal {
                bounds,
                places: self.random.u32(1..7),
                is_padded: self.random.bool(),
            },
            _ => Kind::Word {
                length: bounds,
                alphabet: "\t+,-./[\\]^#\"é"
                    .chars()
                    .skip(self.random.usize(..9))
                    .collect(),
            },
        };
        self.fields += 1;
        let name = format!("f{}", self.fields);
        known.push(name.clone());
        Part::Field(Field { name, kind })
    }

    fn bounds(&mut self, known: &[String]) -> Bounds {
        let mut most = self.expression(known, 3);
        if most.names().is_empty() {
            most = Expression::Number(200_000);
        }
        Bounds {
            least: Expression::Number(self.random.i128(0..3)),
            most,
        }
    }

    fn expression(&mut self, known: &[String], depth: usize) -> Expression {
        const OPERATORS: [Operator; 8] = [
            Operator::Add,
            Operator::Subtract,
            Operator::Multiply,
            Operator::Divide,
            Operator::Remainder,
            Operator::Power,
            Operator::Min,
            Operator::Max,
        ];
        if depth > 0 && self.random.bool() {
            let operator = self.random.choice(OPERATORS).unwrap();
            let left = self.expression(known, depth - 1);
            return Expression::Binary(
                left.into(),
                operator,
                self.expression(known, depth - 1).into(),
            );
        }
        match self.random.choice(known) {
            Some(name) if self.random.bool() => Expression::Name(name.clone()),
            _ => Expression::Number(self.random.i128(-3..4)),
        }
    }
}
