//! Writes statements that mean the same in the same way: every loop as a `while`, every step as
//! `+= 1`, and a declaration as the assignment in it.

use super::plumbing;
use super::statements::Statement;
use super::words::{Role, Word};

/// The statements that stand for `statement`. There are none for an import, a bare declaration or
/// a line of plumbing.
pub fn plain<'t>(statement: &Statement<'t>) -> Vec<Statement<'t>> {
    let parts = match &statement.words[..] {
        words if is_import(words) || plumbing::is_in(words) => Vec::new(),
        [keyword, rest @ ..] if matches!(keyword.text, "for" | "foreach" | "while") => {
            plain_loop(keyword, without_brackets(rest))
        }
        [keyword, rest @ ..] if keyword.role == Role::Condition => {
            vec![[&[*keyword], without_brackets(rest)].concat()]
        }
        words => vec![plain_assignment(words)],
    };
    let parts = parts.into_iter().filter(|words| !words.is_empty());
    parts.map(|words| statement.with(words)).collect()
}

fn is_import(words: &[Word<'_>]) -> bool {
    match words {
        [first, second, ..] if first.text == "#" => second.role == Role::Import,
        [first, ..] if first.text == "from" => words.iter().any(|it| it.text == "import"),
        [first, second, ..] => {
            first.role == Role::Import && !matches!(second.text, "=" | "(" | "[")
        }
        _ => false,
    }
}

fn without_brackets<'w, 't>(words: &'w [Word<'t>]) -> &'w [Word<'t>] {
    match words {
        [open, inside @ .., close] if open.text == "(" && close.text == ")" => inside,
        _ => words,
    }
}

fn plain_loop<'t>(keyword: &Word<'t>, header: &[Word<'t>]) -> Vec<Vec<Word<'t>>> {
    let while_word = keyword.beside("while", Role::Condition);
    let parts: Vec<_> = header.split(|word| word.text == ";").collect();
    if let [start, condition, step] = parts[..] {
        return vec![
            plain_assignment(start),
            [&[while_word], condition].concat(),
            plain_assignment(step),
        ];
    }
    if let [counter, in_word, range @ ..] = header
        && in_word.text == "in"
        && let Some((from, to)) = bounds(range, keyword)
    {
        let equals = keyword.beside("=", Role::Sign);
        let less = keyword.beside("<", Role::Sign);
        return vec![
            [&[*counter, equals], &from[..]].concat(),
            [&[while_word, *counter, less], to].concat(),
        ];
    }
    vec![[&[while_word], header].concat()]
}

/// The ends of `range(a, b)`, `range(b)`, `a..b` or `a until b`.
fn bounds<'w, 't>(
    range: &'w [Word<'t>],
    keyword: &Word<'t>,
) -> Option<(Vec<Word<'t>>, &'w [Word<'t>])> {
    if let [name, arguments @ ..] = range
        && name.text == "range"
    {
        let mut arguments = without_brackets(arguments).split(|word| word.text == ",");
        let first = arguments.next()?;
        return Some(match arguments.next() {
            Some(second) => (first.to_vec(), second),
            None => (vec![keyword.beside("0", Role::Number)], first),
        });
    }
    let is_middle = |word: &Word<'_>| matches!(word.text, ".." | "until");
    let middle = range.iter().position(is_middle)?;
    Some((range[..middle].to_vec(), &range[middle + 1..]))
}

fn plain_assignment<'t>(words: &[Word<'t>]) -> Vec<Word<'t>> {
    let words = without_type(words);
    let step = |target: &[Word<'t>], sign: &Word<'t>| {
        let operator = if sign.text == "++" { "+=" } else { "-=" };
        let rest = [
            sign.beside(operator, Role::Sign),
            sign.beside("1", Role::Number),
        ];
        [target, &rest].concat()
    };
    match words {
        [only] if only.role == Role::Name => Vec::new(),
        [target @ .., sign] | [sign, target @ ..] if matches!(sign.text, "++" | "--") => {
            step(target, sign)
        }
        [target, equals, again, sign, rest @ ..]
            if equals.text == "=" && target.text == again.text =>
        {
            let operator = match sign.text {
                "+" => "+=",
                "-" => "-=",
                "*" => "*=",
                "/" => "/=",
                _ => return words.to_vec(),
            };
            [&[*target, sign.beside(operator, Role::Sign)], rest].concat()
        }
        _ => words.to_vec(),
    }
}

/// `x = 1` for `final List<A>[] x = 1`, and `x` for `int x`.
fn without_type<'w, 't>(words: &'w [Word<'t>]) -> &'w [Word<'t>] {
    let equals = words.iter().position(|word| word.text == "=");
    let left = &words[..equals.unwrap_or(words.len())];
    let is_of_a_type = |word: &Word<'_>| {
        matches!(word.role, Role::Name | Role::Member | Role::Declaration)
            || matches!(word.text, "<" | ">" | "[" | "]" | "*" | "&" | "::" | ".")
    };
    match left {
        [.., before, name]
            if name.role == Role::Name
                && !matches!(before.text, "." | "::" | "<")
                && !is_stream(left)
                && left.iter().all(is_of_a_type) =>
        {
            &words[left.len() - 1..]
        }
        _ => words,
    }
}

/// In `cin >> x` the angles do not pair up, as those of a type do.
fn is_stream(words: &[Word<'_>]) -> bool {
    let count = |sign: &str| words.iter().filter(|word| word.text == sign).count();
    count(">") > count("<") + 1 || count("<") > count(">")
}
