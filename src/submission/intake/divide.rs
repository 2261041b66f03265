//! Which of a student's files are for which problem.

use super::matching::ProblemNames;
use super::share::{Share, tree_file};
use super::{HandIn, Item, is_container, is_document};
use crate::language::Language;
use crate::model::results::Unassigned;
use crate::problem::Problem;
use crate::submission::texts::{Texts, is_wrapped, without_added_extension};
use crate::submission::{MOST_FILES_NAMED, SourceFile};
use crate::text;

/// Each of these files is compared with each other one.
const MOST_HELPERS: usize = 100;

/// A file, and the indices of the problems that its name has in it.
struct Named<'a> {
    item: &'a Item,
    problems: Vec<usize>,
}

/// One share for each problem, and the programs that belong to none. Unless `is_set`, there is one
/// problem, and all files are for it.
pub fn shares(
    hand_in: &HandIn,
    problems: &[Problem],
    is_set: bool,
) -> (Vec<Share>, Vec<Unassigned>) {
    if !is_set {
        return (vec![Share::new(hand_in, hand_in.items.clone())], Vec::new());
    }
    let names = ProblemNames::new(problems);
    let named: Vec<_> = hand_in
        .items
        .iter()
        .map(|item| Named {
            item,
            problems: names.named_in(&item.name),
        })
        .collect();
    let mut shares: Vec<_> = problems
        .iter()
        .enumerate()
        .map(|(index, problem)| share_by_names(hand_in, &named, index, problem))
        .collect();

    let has_sources = hand_in.items.iter().any(|item| is_source(item, problems));
    let could_be_program = |item: &Item| {
        item.trouble.is_some()
            || is_source(item, problems)
            || is_container(&item.name)
            || (!has_sources && !is_document(&item.name))
    };
    let strays: Vec<_> = named
        .iter()
        .filter(|it| could_be_program(it.item) && !shares.iter().any(|share| share.has(it.item)))
        .collect();
    for (index, share) in shares.iter_mut().enumerate() {
        if share.doubt.is_none() && !share.items.iter().any(could_be_program) {
            share.doubt = doubt_from(&strays, index);
        }
    }
    let unassigned = strays
        .iter()
        .filter(|stray| stray.item.trouble.is_none())
        .map(|stray| unassigned(hand_in, stray));
    (shares, unassigned.collect())
}

fn is_source(item: &Item, problems: &[Problem]) -> bool {
    problems.iter().any(|problem| {
        let languages = &problem.submissions.languages;
        let name = without_added_extension(&item.name, languages);
        languages.of(name.as_ref()).is_some()
    })
}

/// The files that name this problem alone, with what they need from those that name none.
fn share_by_names(hand_in: &HandIn, named: &[Named<'_>], index: usize, problem: &Problem) -> Share {
    let languages = &problem.submissions.languages;
    let naming = |problems: &[usize]| -> Vec<&Item> {
        named
            .iter()
            .filter(|it| it.problems == problems)
            .map(|it| it.item)
            .collect()
    };
    let mut own = naming(&[index]);
    let unnamed = naming(&[]);
    if !own.is_empty() && !unnamed.is_empty() {
        own.extend(helpers(&own, &unnamed, problem));
        own.extend(
            unnamed
                .iter()
                .filter(|item| languages.is_header(item.name.as_ref())),
        );
    }
    let common = unnamed
        .into_iter()
        .filter(|item| !languages.is_code(item.name.as_ref()));
    Share {
        common: common.filter_map(tree_file).collect(),
        ..Share::new(hand_in, own.into_iter().cloned().collect())
    }
}

/// Why a problem without a program cannot be called missing, if one of `strays` may be for it.
fn doubt_from(strays: &[&Named<'_>], problem: usize) -> Option<String> {
    let possible: Vec<_> = strays
        .iter()
        .filter(|stray| stray.problems.is_empty() || stray.problems.contains(&problem))
        .map(|stray| &stray.item.name)
        .collect();
    if possible.is_empty() {
        return None;
    }
    let names = text::some_of(possible, MOST_FILES_NAMED);
    Some(format!(
        "no file is named for this problem alone; it might be {names}"
    ))
}

fn unassigned(hand_in: &HandIn, stray: &Named<'_>) -> Unassigned {
    let reason = if stray.problems.is_empty() {
        "its name has no problem in it"
    } else {
        "its name has several problems in it"
    };
    Unassigned {
        path: format!("{}: {}", hand_in.student, stray.item.name),
        reason: reason.into(),
    }
}

struct Decoded<'a, 'l> {
    item: &'a Item,
    language: &'l Language,
    file: SourceFile,
}

fn decode_sources<'a, 'l>(items: &[&'a Item], problem: &'l Problem) -> Vec<Decoded<'a, 'l>> {
    let languages = &problem.submissions.languages;
    let decode = |item: &'a Item| {
        if languages.of(item.name.as_ref()).is_none() && !is_wrapped(&item.name, languages) {
            return None;
        }
        let file = Texts::new(problem).read_unwrapped(&tree_file(item)?).ok()?;
        Some(Decoded {
            item,
            language: languages.of(file.path())?,
            file,
        })
    };
    items
        .iter()
        .copied()
        .filter_map(decode)
        .take(MOST_HELPERS)
        .collect()
}

/// The sources among `spare` that those in `own` need, directly or not.
fn helpers<'a>(own: &[&'a Item], spare: &[&'a Item], problem: &Problem) -> Vec<&'a Item> {
    let mut spare = decode_sources(spare, problem);
    let mut users = decode_sources(own, problem);
    let mut helpers = Vec::new();
    while let Some(user) = users.pop() {
        let is_needed = |it: &mut Decoded<'_, '_>| {
            it.language.name == user.language.name && user.language.is_helper(&it.file, &user.file)
        };
        for helper in spare.extract_if(.., is_needed) {
            helpers.push(helper.item);
            users.push(helper);
        }
    }
    helpers
}
