//! The ways to make an input smaller. They know no problem: they guess at its structure, and the
//! validator throws out the bad guesses.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Simplifying single tokens is worth its many runs only once an input is this short.
const SHORT: usize = 1500;
const MOST_COUNTERS: usize = 4;
const MOST_TESTS: usize = 64;

/// An input as lines of tokens.
#[derive(Debug, Clone)]
pub struct Document(Vec<Vec<String>>);

/// A token's line, and its place in it.
type Place = (usize, usize);

#[derive(Debug, Clone)]
pub enum Edit {
    /// Drops lines, columns, or both from a square; and lowers the number that counted them by as many.
    Drop {
        lines: Option<Range<usize>>,
        columns: Option<Columns>,
        counter: Option<Place>,
    },
    /// Drops one of the tests that the first line counts.
    DropTest(Range<usize>),
    Replace(Place, String),
    /// Replaces a number wherever it stands, as when a vertex gets another label.
    Renumber(i64, i64),
}

#[derive(Debug, Clone)]
pub struct Columns {
    block: Range<usize>,
    dropped: Range<usize>,
    /// The lines are single words, whose characters are the columns.
    are_characters: bool,
}

/// Halves, then quarters, and so on down to single ones.
fn pieces(whole: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(
        Some(whole.len().div_ceil(2)).filter(|size| *size > 0),
        |size| (*size > 1).then(|| size.div_ceil(2)),
    );
    // Of very many, the small ones wait until the large ones have gone.
    let sizes = Vec::from_iter(sizes.filter(|size| whole.len() / size <= 256));
    sizes.into_iter().flat_map(move |size| {
        let end = whole.end;
        whole
            .clone()
            .step_by(size)
            .map(move |start| start..end.min(start + size))
    })
}

/// Roughly how much of the whole a cut takes.
fn share_of(part: usize, whole: usize) -> u32 {
    (part * 1024 / whole).max(1).ilog2()
}

impl Document {
    pub fn parse(input: &[u8]) -> Option<Self> {
        let tokens = |line: &str| line.split(' ').map(String::from).collect();
        Some(Self(
            str::from_utf8(input)
                .ok()?
                .split_terminator('\n')
                .map(tokens)
                .collect(),
        ))
    }

    fn number(&self, (line, token): Place) -> Option<i64> {
        let text = self.0[line].get(token)?;
        text.parse()
            .ok()
            .filter(|number: &i64| number.to_string() == *text)
    }

    /// The nearest numbers before `line` that could count something.
    fn counters(&self, line: usize, fits: impl Fn(usize, usize) -> bool) -> Vec<Option<Place>> {
        let nearby = (line.saturating_sub(200)..line)
            .rev()
            .chain((line > 200).then_some(0))
            .filter(|line| self.0[*line].len() <= 6);
        let places =
            nearby.flat_map(|line| (0..self.0[line].len()).map(move |token| (line, token)));
        let counts = |place: &Place| {
            self.number(*place)
                .and_then(|number| usize::try_from(number).ok())
                .is_some_and(|number| fits(number, place.0))
        };
        places
            .filter(counts)
            .take(MOST_COUNTERS)
            .map(Some)
            .collect()
    }

    /// The largest cuts come first.
    pub fn edits(&self) -> Vec<Edit> {
        let mut cuts = self.line_cuts();
        cuts.extend(self.column_cuts());
        cuts.extend(self.test_cuts());
        cuts.sort_by_key(|(share, _)| std::cmp::Reverse(*share));
        let is_short = self
            .0
            .iter()
            .flatten()
            .map(|token| token.len() + 1)
            .sum::<usize>()
            <= SHORT;
        cuts.into_iter()
            .map(|(_, edit)| edit)
            .chain(
                is_short
                    .then(|| [self.renumberings(), self.simplifications()].concat())
                    .into_iter()
                    .flatten(),
            )
            .collect()
    }

    fn line_cuts(&self) -> Vec<(u32, Edit)> {
        let total = self.0.len();
        let mut cuts = Vec::new();
        for lines in pieces(1.min(total)..total).chain((total > 1).then_some(0..1)) {
            // A count is about the number of lines that follow it; a tree has one edge less than nodes.
            let exact = self.counters(lines.start, |count, line| count == total - line - 1);
            let loose = || {
                self.counters(lines.start, |count, line| {
                    count >= lines.len() && line + count + 2 >= lines.end && count <= total - line
                })
            };
            let counters = if exact.is_empty() {
                [loose(), vec![None]].concat()
            } else {
                exact
            };
            let share = share_of(lines.len(), total);
            cuts.extend(counters.into_iter().map(|counter| {
                (
                    share,
                    Edit::Drop {
                        lines: Some(lines.clone()),
                        columns: None,
                        counter,
                    },
                )
            }));
        }
        cuts
    }

    /// A test starts like the first one, and is a few lines long or as long as its first line says.
    fn test_cuts(&self) -> Vec<(u32, Edit)> {
        let total = self.0.len();
        let is_count = |tests: &usize| self.0[0].len() == 1 && (2..total - 1).contains(tests);
        let count = (total > 2)
            .then(|| usize::try_from(self.number((0, 0))?).ok())
            .flatten();
        let Some(tests) = count.filter(is_count) else {
            return Vec::new();
        };
        let starts_test =
            |line: usize| line == total || (line < total && self.0[line].len() == self.0[1].len());
        let mut cuts = Vec::new();
        for start in (1..total)
            .filter(|line| starts_test(*line))
            .take(MOST_TESTS)
        {
            let said = (0..self.0[start].len().min(3))
                .filter_map(|token| self.number((start, token))?.try_into().ok());
            let said = said
                .filter(|lines| *lines < total)
                .flat_map(|lines: usize| [lines, lines + 1, lines + 2]);
            let lengths = BTreeSet::from_iter(said.chain([2, 3, (total - 1) / tests]));
            let fitting = lengths
                .into_iter()
                .filter(|length| *length > 1 && starts_test(start + length));
            cuts.extend(fitting.map(|length| {
                (
                    share_of(length, total),
                    Edit::DropTest(start..start + length),
                )
            }));
        }
        cuts
    }

    /// Each number that stands more than once, to each of the first few that are not in use.
    fn renumberings(&self) -> Vec<Edit> {
        let mut uses = BTreeMap::<i64, usize>::new();
        self.0
            .iter()
            .flatten()
            .filter_map(|token| token.parse().ok())
            .for_each(|number| *uses.entry(number).or_default() += 1);
        let taken = BTreeSet::from_iter(self.0.iter().skip(1).flatten());
        let free = Vec::from_iter(
            (1..100_i64)
                .filter(|new| !taken.contains(&new.to_string()))
                .take(2),
        );
        let repeated = uses
            .into_iter()
            .filter(|(_, count)| *count > 1)
            .map(|(old, _)| old);
        repeated
            .flat_map(|old| {
                free.iter()
                    .filter(move |new| **new < old)
                    .map(move |new| Edit::Renumber(old, *new))
            })
            .collect()
    }

    fn width(&self, line: usize) -> (usize, bool) {
        match &self.0[line][..] {
            [word] => (word.chars().count(), true),
            tokens => (tokens.len(), false),
        }
    }

    /// Runs of lines that are equally wide. The first might only be a header that looks like the rest.
    fn blocks(&self) -> Vec<Range<usize>> {
        let all = Vec::from_iter(0..self.0.len());
        let runs = all
            .chunk_by(|a, b| self.width(*a) == self.width(*b))
            .map(|run| run[0]..run[0] + run.len());
        let with_variants = runs.flat_map(|run| {
            let alone = run
                .clone()
                .filter(|_| (2..=4).contains(&run.len()))
                .map(|line| line..line + 1);
            Vec::from_iter(
                [run.clone(), run.start + 1..run.end]
                    .into_iter()
                    .chain(alone),
            )
        });
        with_variants
            .filter(|block| !block.is_empty() && self.width(block.start).0 > 1)
            .take(64)
            .collect()
    }

    fn column_cuts(&self) -> Vec<(u32, Edit)> {
        let mut cuts = Vec::new();
        for block in self.blocks() {
            let (width, are_characters) = self.width(block.start);
            let mut counters = self.counters(block.start, |count, _| count == width);
            let counts_itself = !are_characters
                && block.len() == 1
                && self.number((block.start, 0)) == Some(width as i64 - 1);
            if counts_itself {
                counters.push(Some((block.start, 0)));
            }
            if counters.is_empty() {
                counters.push(None);
            }
            for dropped in pieces(usize::from(counts_itself)..width) {
                let share = share_of(dropped.len(), width);
                let square = (block.len() == width)
                    .then(|| block.start + dropped.start..block.start + dropped.end);
                let columns = Some(Columns {
                    block: block.clone(),
                    dropped,
                    are_characters,
                });
                for lines in [None].into_iter().chain(square.map(Some)) {
                    cuts.extend(counters.iter().map(|&counter| {
                        (
                            share,
                            Edit::Drop {
                                lines: lines.clone(),
                                columns: columns.clone(),
                                counter,
                            },
                        )
                    }));
                }
            }
        }
        cuts
    }

    fn simplifications(&self) -> Vec<Edit> {
        let characters = || self.0.iter().flatten().flat_map(|token| token.chars());
        let mut edits = Vec::new();
        for place in self
            .0
            .iter()
            .enumerate()
            .flat_map(|(line, tokens)| (0..tokens.len()).map(move |token| (line, token)))
        {
            let token = &self.0[place.0][place.1];
            let is_grid_row = self.0[place.0].len() == 1
                && token.len() > 1
                && [place.0 + 1, place.0.wrapping_sub(1)]
                    .iter()
                    .any(|line| *line < self.0.len() && self.width(*line) == self.width(place.0));
            let mut simpler = Vec::new();
            if let Some(number) = self.number(place) {
                let steps = std::iter::successors(Some(number / 2), |step| Some(step / 2))
                    .take_while(|step| *step != 0)
                    .map(|step| number - step);
                simpler.extend(
                    [0, 1, number.signum(), number.saturating_abs()]
                        .into_iter()
                        .chain(steps)
                        .map(|number| number.to_string()),
                );
            } else if let Some((whole, _)) = token.split_once('.') {
                simpler.extend([
                    whole.to_owned(),
                    token[..token.floor_char_boundary(token.len() - 1)].to_owned(),
                ]);
            }
            if is_grid_row || self.number(place).is_none() {
                for (at, character) in token.char_indices() {
                    let kin = |other: &char| {
                        (
                            other.is_numeric(),
                            other.is_lowercase(),
                            other.is_uppercase(),
                        ) == (
                            character.is_numeric(),
                            character.is_lowercase(),
                            character.is_uppercase(),
                        )
                    };
                    let least = characters()
                        .filter(kin)
                        .chain(character.is_ascii_lowercase().then_some('a'))
                        .min()
                        .unwrap_or(character);
                    simpler.push(format!(
                        "{}{least}{}",
                        &token[..at],
                        &token[at + character.len_utf8()..]
                    ));
                }
            }
            edits.extend(
                simpler
                    .into_iter()
                    .filter(|new| (new.len(), new) < (token.len(), token))
                    .map(|new| Edit::Replace(place, new)),
            );
        }
        edits
    }

    pub fn edited(&self, edit: &Edit) -> Vec<u8> {
        let mut all = self.0.clone();
        match edit {
            Edit::Replace((line, token), new) => all[*line][*token].clone_from(new),
            Edit::Renumber(old, new) => all
                .iter_mut()
                .flatten()
                .filter(|token| **token == old.to_string())
                .for_each(|token| *token = new.to_string()),
            Edit::DropTest(lines) => {
                all[0][0] = (self.number((0, 0)).unwrap_or(1) - 1).to_string();
                all.drain(lines.clone());
            }
            Edit::Drop {
                lines,
                columns,
                counter,
            } => {
                let count = lines
                    .as_ref()
                    .or(columns.as_ref().map(|columns| &columns.dropped))
                    .map_or(0, Range::len);
                if let Some((place, number)) =
                    counter.and_then(|place| Some((place, self.number(place)?)))
                {
                    all[place.0][place.1] = (number - count as i64).to_string();
                }
                if let Some(Columns {
                    block,
                    dropped,
                    are_characters,
                }) = columns
                {
                    for line in &mut all[block.clone()] {
                        match are_characters {
                            true => {
                                line[0] = line[0]
                                    .chars()
                                    .enumerate()
                                    .filter(|(at, _)| !dropped.contains(at))
                                    .map(|(_, kept)| kept)
                                    .collect()
                            }
                            false => drop(line.drain(dropped.clone())),
                        }
                    }
                }
                all.drain(lines.clone().unwrap_or_default());
            }
        }
        all.iter()
            .flat_map(|line| (line.join(" ") + "\n").into_bytes())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn can_become(input: &str, smaller: &str) -> bool {
        let document = Document::parse(input.as_bytes()).unwrap();
        document
            .edits()
            .iter()
            .any(|edit| document.edited(edit) == smaller.as_bytes())
    }

    #[test]
    fn things_are_dropped_together_with_their_count() {
        assert!(can_become("3 2\nab\ncd\nef\n", "2 2\nab\nef\n"));
        assert!(can_become("2 3\nabc\ndef\n", "2 2\nac\ndf\n"));
        assert!(can_become("4\n9 8 7 6\n", "2\n7 6\n"));
        assert!(can_become("3 9 8 7\n", "2 9 7\n"));
        assert!(can_become("3\n1 2 3\n4 5 6\n7 8 9\n", "2\n1 3\n7 9\n"));
        assert!(can_become("5 3\n1 2\n2 3\n3 4\n", "5 2\n1 2\n3 4\n"));
        assert!(can_become(
            "3\n2\n5 6\n1\n7\n2\n8 9\n",
            "2\n2\n5 6\n2\n8 9\n"
        ));
        assert!(can_become(
            "2\n9 3\n1 2\n2 3\n3 4\n9 1\n5 6\n",
            "1\n9 1\n5 6\n"
        ));
    }

    #[test]
    fn numbers_are_lowered_and_characters_simplified() {
        assert!(
            can_become("-70 x\n", "0 x\n")
                && can_become("1000\n", "500\n")
                && can_become("zebra\n", "aebra\n")
        );
        assert!(can_become("17 2\n16 17\n16 1\n", "17 2\n2 17\n2 1\n"));
    }
}
