//! Regular expressions on bytes: the mode in which the expected text is one, and `ignore`.

use std::convert::Infallible;
use std::io::{self, BufRead, Read};

use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_automata::{Anchored, meta};
use regex_syntax::ast::{self, Ast};
use regex_syntax::hir::Hir;

use super::{Mismatch, Shortfall, quoted};
use crate::files::Blob;
use crate::model::{Comparison, MB};

/// A pattern such as `(.{1000}){1000}` would take more memory than this.
const LARGEST_AUTOMATON: usize = 10 * MB as usize;
/// A longer expected text is an output, and no pattern.
const LONGEST_PATTERN: u64 = 64 * 1024;
/// `ignore` sees a longer line in parts of this size.
const LONGEST_LINE: u64 = MB;
/// How far a pattern matches is worked out on this much of the output.
const EXPLAINED_BYTES: u64 = MB;

/// The pattern that an expected text holds, without the end of its last line.
pub fn read(expected: &Blob) -> io::Result<String> {
    if expected.len() > LONGEST_PATTERN {
        return Err(io::Error::other("it is longer than 64 KB"));
    }
    let bytes = expected.head(LONGEST_PATTERN)?;
    let text = String::from_utf8(bytes).map_err(io::Error::other)?;
    Ok(text.replace("\r\n", "\n").trim_end_matches('\n').to_owned())
}

/// Fails, with the reason, where `pattern` cannot be used.
pub fn check(pattern: &str) -> io::Result<()> {
    automaton(pattern, &Comparison::default()).map(drop)
}

/// How far the pattern in `expected` gets, if the output does not hold all of it.
pub fn compare(
    rules: &Comparison,
    expected: &Blob,
    actual: &Blob,
) -> io::Result<Option<Shortfall>> {
    let pattern = read(expected)?;
    if end_of_match(&automaton(&pattern, rules)?, actual)?.is_some() {
        return Ok(None);
    }
    let start = Blob::from(actual.head(EXPLAINED_BYTES)?);
    let at = longest_start(&pattern, rules, &start)?;
    let mut message = format!(
        "looked for the pattern {} in the output",
        quoted(pattern.as_bytes())
    );
    match at.expected as usize {
        0 => message += ", and did not find it",
        length => {
            let rest = quoted(&pattern.as_bytes()[length..]);
            message += &format!("; its start matches, but not {rest}");
        }
    }
    Ok(Some(Shortfall { at, message }))
}

/// The longest start of `pattern` that `text` holds, and where that ends in `text`.
fn longest_start(pattern: &str, rules: &Comparison, text: &Blob) -> io::Result<Mismatch> {
    let mut longest = Mismatch {
        expected: 0,
        actual: 0,
    };
    let Ast::Concat(sequence) = &syntax_tree(pattern)? else {
        return Ok(longest);
    };
    let mut undecided = sequence.asts.as_slice();
    while !undecided.is_empty() {
        let middle = undecided.len() / 2;
        let length = undecided[middle].span().start.offset;
        if let Some(end) = end_of_match(&automaton(&pattern[..length], rules)?, text)? {
            longest = Mismatch {
                expected: length as u64,
                actual: end,
            };
            undecided = &undecided[middle + 1..];
        } else {
            undecided = &undecided[..middle];
        }
    }
    Ok(longest)
}

/// Where the match that ends first does so. It takes one step for each byte, and keeps none.
fn end_of_match(automaton: &DFA, text: &Blob) -> io::Result<Option<u64>> {
    let mut cache = automaton.create_cache();
    let anywhere = start::Config::new().anchored(Anchored::No);
    let mut state = automaton
        .start_state(&mut cache, &anywhere)
        .map_err(io::Error::other)?;
    for (offset, byte) in (0..).zip(text.buffered().bytes()) {
        state = automaton
            .next_state(&mut cache, state, byte?)
            .map_err(io::Error::other)?;
        // The automaton tells of a match one byte after its end.
        if state.is_match() {
            return Ok(Some(offset));
        }
    }
    state = automaton
        .next_eoi_state(&mut cache, state)
        .map_err(io::Error::other)?;
    Ok(state.is_match().then_some(text.len()))
}

/// `text` without what any of `patterns` matches within a line, whose end is part of it.
pub fn without(patterns: &[String], rules: &Comparison, text: &Blob) -> io::Result<Blob> {
    let mut regexes = Vec::new();
    for pattern in patterns {
        let regex = meta::Builder::new()
            .configure(meta::Config::new().utf8_empty(false))
            .build_from_hir(&parse(pattern, rules.ignore_case, true)?);
        regexes.push(regex.map_err(io::Error::other)?);
    }
    text.rewritten(|out| {
        let mut lines = text.buffered();
        let mut line = Vec::new();
        while lines
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut line)?
            > 0
        {
            for regex in &regexes {
                let kept: Vec<&[u8]> = regex.split(&line).map(|part| &line[part.range()]).collect();
                line = kept.concat();
            }
            out.write_all(&line)?;
            line.clear();
        }
        Ok(())
    })
}

fn automaton(pattern: &str, rules: &Comparison) -> io::Result<DFA> {
    let parsed = parse(pattern, rules.ignore_case, !rules.reads_like_classroom)?;
    let config = thompson::Config::new()
        .utf8(false)
        .which_captures(WhichCaptures::None)
        .nfa_size_limit(Some(LARGEST_AUTOMATON));
    let states = thompson::Compiler::new()
        .configure(config)
        .build_from_hir(&parsed)
        .map_err(io::Error::other)?;
    DFA::builder()
        .configure(DFA::config().skip_cache_capacity_check(true))
        .build_from_nfa(states)
        .map_err(io::Error::other)
}

/// Classes such as `\d` and `\w` are ASCII, and an output need not be UTF-8.
fn parse(pattern: &str, ignore_case: bool, anchors_lines: bool) -> io::Result<Hir> {
    let widener = Widener {
        pattern,
        copied: 0,
        widened: String::new(),
    };
    let Ok(widened) = ast::visit(&syntax_tree(pattern)?, widener);
    let mut parser = regex_syntax::ParserBuilder::new()
        .unicode(false)
        .utf8(false)
        .case_insensitive(ignore_case)
        .multi_line(anchors_lines)
        .build();
    parser.parse(&widened).map_err(|cause| match cause {
        regex_syntax::Error::Translate(cause) => io::Error::other(cause.kind().to_string()),
        cause => io::Error::other(cause),
    })
}

fn syntax_tree(pattern: &str) -> io::Result<Ast> {
    ast::parse::Parser::new().parse(pattern).map_err(|cause| {
        let place = cause.span().start;
        let kind = cause.kind();
        io::Error::other(format!(
            "{kind}, at line {}, column {}",
            place.line, place.column
        ))
    })
}

/// Rewrites a pattern on bytes so that `.` and a class such as `[가-힣]` take a whole character.
struct Widener<'a> {
    pattern: &'a str,
    /// How much of `pattern` is in `widened`.
    copied: usize,
    widened: String,
}

impl ast::Visitor for Widener<'_> {
    type Output = String;
    type Err = Infallible;

    fn visit_pre(&mut self, node: &Ast) -> Result<(), Infallible> {
        let span = node.span();
        let written = &self.pattern[span.start.offset..span.end.offset];
        let wide = match node {
            Ast::Dot(_) => r"(?:(?u:.)|[\x80-\xFF])".to_owned(),
            Ast::ClassBracketed(_) if !written.is_ascii() => format!("(?u-i:{written})"),
            _ => return Ok(()),
        };
        self.widened += &self.pattern[self.copied..span.start.offset];
        self.widened += &wide;
        self.copied = span.end.offset;
        Ok(())
    }

    fn finish(self) -> Result<String, Infallible> {
        Ok(self.widened + &self.pattern[self.copied..])
    }
}
