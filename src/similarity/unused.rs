//! Finds the code that plays no part in a program: functions that nothing calls, and variables that
//! nothing reads. Such code is a template's or a disguise, and tells nothing.

use std::collections::{HashMap, HashSet};

use super::plumbing;
use super::statements::Statement;
use super::words::{Role, Word};

/// A runtime or a library calls these, so their names need not be in the program.
const CALLED_FROM_OUTSIDE: [&str; 7] = [
    "run",
    "compare",
    "compareTo",
    "cmp",
    "equals",
    "hashCode",
    "constructor",
];
/// With fewer words than this in use, a hand-in is taken for functions that the staff's code calls.
const SHORTEST_PROGRAM: usize = 60;

/// A function or a class. The first of a hand-in's is the code outside all others.
#[derive(Default)]
struct Definition<'t> {
    name: &'t str,
    /// The position of the one that it lies in.
    parent: usize,
    children: Vec<usize>,
    /// The names in its own statements.
    mentions: Vec<&'t str>,
    statements: usize,
    /// One of its own statements sets up fast input or output.
    has_plumbing: bool,
}

/// For each statement, whether it is outside the functions and classes that play no part.
pub fn which_are_in_use(statements: &[Statement<'_>]) -> Vec<bool> {
    let (definitions, owners) = definitions(statements);
    let is_used = which_are_used(&definitions);
    let used = statements.iter().zip(&owners).filter(|it| is_used[*it.1]);
    let is_a_library = used.map(|(it, _)| it.words.len()).sum::<usize>() < SHORTEST_PROGRAM;
    owners
        .iter()
        .map(|owner| is_a_library || is_used[*owner])
        .collect()
}

/// With them, for each statement, the position of the innermost one that it is part of.
fn definitions<'t>(statements: &[Statement<'t>]) -> (Vec<Definition<'t>>, Vec<usize>) {
    let mut definitions = vec![Definition::default()];
    let mut owners = Vec::new();
    let mut open: Vec<(usize, &Statement<'_>)> = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        while open
            .pop_if(|(_, header)| !header.encloses(statement))
            .is_some()
        {}
        let mut owner = open.last().map_or(0, |(position, _)| *position);
        let next = statements.get(index + 1);
        if next.is_some_and(|next| statement.encloses(next))
            && let Some(name) = defined_by(&statement.words)
        {
            let parent = owner;
            owner = definitions.len();
            definitions[parent].children.push(owner);
            definitions.push(Definition {
                name,
                parent,
                ..Definition::default()
            });
            open.push((owner, statement));
        }
        let names = statement.words.iter().filter(|it| it.role == Role::Name);
        definitions[owner].mentions.extend(names.map(|it| it.text));
        definitions[owner].statements += 1;
        definitions[owner].has_plumbing |= plumbing::is_in(&statement.words);
        owners.push(owner);
    }
    (definitions, owners)
}

/// The function or class that a block with this header is.
fn defined_by<'t>(header: &[Word<'t>]) -> Option<&'t str> {
    let bracket = header.iter().position(|word| word.text == "(");
    let start = &header[..bracket.unwrap_or(header.len())];
    if let Some(pair) = start.windows(2).find(|pair| pair[0].role == Role::Class) {
        return (pair[1].role == Role::Name && bracket.is_none_or(|it| it <= 2))
            .then_some(pair[1].text);
    }
    let (name, before) = header[..bracket?].split_last()?;
    let is_of_a_call = |word: &Word<'_>| {
        matches!(word.role, Role::Keyword | Role::Condition)
            || matches!(word.text, "=" | "." | "with" | "match")
    };
    (name.role == Role::Name && !before.iter().any(is_of_a_call)).then_some(name.text)
}

fn is_template(definition: &Definition<'_>, all: &[Definition<'_>]) -> bool {
    let children = definition.children.iter().map(|it| &all[*it]);
    if definition.children.is_empty() {
        return definition.has_plumbing
            && plumbing::is_function(definition.name, definition.statements);
    }
    let functions: Vec<&str> = children.clone().map(|it| it.name).collect();
    (definition.has_plumbing || children.clone().any(|it| it.has_plumbing))
        && plumbing::is_class(definition.name, &functions)
}

/// A definition is used where it lies in a used one, and a used one names it. A template is not.
fn which_are_used(definitions: &[Definition<'_>]) -> Vec<bool> {
    let mut waiting = vec![0];
    // Nothing names the classes that a program starts in. A parent comes before its children.
    let mut holds_main = vec![false; definitions.len()];
    for (position, definition) in definitions.iter().enumerate().rev() {
        if holds_main[position] || definition.name.eq_ignore_ascii_case("main") {
            holds_main[definition.parent] = true;
            waiting.push(position);
        }
    }
    let mut named: HashSet<&str> = CALLED_FROM_OUTSIDE.into();
    // Those that lie in a used one, and that nothing has named so far.
    let mut within_reach: HashMap<&str, Vec<usize>> = HashMap::new();
    let mut is_used = vec![false; definitions.len()];
    while let Some(position) = waiting.pop() {
        if std::mem::replace(&mut is_used[position], true) {
            continue;
        }
        let definition = &definitions[position];
        for name in &definition.mentions {
            named.insert(name);
            waiting.extend(within_reach.remove(name).unwrap_or_default());
        }
        for &child in &definition.children {
            if is_template(&definitions[child], definitions) {
                continue;
            }
            let name = definitions[child].name;
            // Python calls `__init__` and its like by itself.
            if named.contains(name) || name.starts_with("__") {
                waiting.push(child);
            } else {
                within_reach.entry(name).or_default().push(child);
            }
        }
    }
    is_used
}

/// Takes out the assignments to variables that are never read, and the steps of loops' counters,
/// whose place depends on how the loop is written.
pub fn drop_assignments(statements: &mut Vec<Statement<'_>>) {
    let mut counters = HashSet::new();
    let mut waiting = Vec::new();
    // For each variable, the names that it is computed from.
    let mut sources: HashMap<&str, Vec<&str>> = HashMap::new();
    for statement in statements.iter() {
        let names = statement.words.iter().filter(|it| it.role == Role::Name);
        let names = names.map(|word| word.text);
        if let [keyword, counter, ..] = &statement.words[..]
            && keyword.text == "while"
        {
            counters.insert(counter.text);
        }
        match assigned_by(statement) {
            Some(variable) => sources.entry(variable).or_default().extend(names),
            None => waiting.extend(names),
        }
    }
    while let Some(read) = waiting.pop() {
        waiting.extend(sources.remove(read).unwrap_or_default());
    }
    statements.retain(|statement| match &statement.words[..] {
        [counter, sign, one] if matches!(sign.text, "+=" | "-=") && one.text == "1" => {
            !counters.contains(counter.text) && !sources.contains_key(counter.text)
        }
        _ => assigned_by(statement).is_none_or(|variable| !sources.contains_key(variable)),
    });
}

/// The variable of an assignment that does nothing else. A call might read input.
fn assigned_by<'t>(statement: &Statement<'t>) -> Option<&'t str> {
    let [variable, sign, value @ ..] = &statement.words[..] else {
        return None;
    };
    let is_call = |pair: &[Word<'_>]| {
        matches!(pair[0].role, Role::Name | Role::Member) && pair[1].text == "("
    };
    let is_plain = variable.role == Role::Name
        && matches!(sign.text, "=" | ":=" | "+=" | "-=" | "*=" | "/=")
        && !value.windows(2).any(is_call);
    is_plain.then_some(variable.text)
}
