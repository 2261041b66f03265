//! The tests of a `<testset>`.

use std::path::Path;

use super::programs;
use super::xml::Element;
use crate::error::{Result, refuse};
use crate::files;
use crate::model::MB;
use crate::problem::{Case, CaseOptions, Checking, Product, Recipe, Source};

/// A larger file is not a checker's source, and is not searched.
const LARGEST_CHECKER: u64 = 16 * MB;

/// One case for each `<test>`, or as many as `<test-count>` says where none is listed. A full
/// package has all their files, and a standard one only the inputs that were written by hand.
pub fn read(problem: Element<'_>, testset: Element<'_>) -> Result<Vec<Case>> {
    let tests = testset.all("tests/test");
    let count = if tests.is_empty() {
        testset.whole_number("test-count")? as usize
    } else {
        tests.len()
    };
    let input_pattern = testset.text("input-path-pattern")?;
    let answer_pattern = testset.text("answer-path-pattern")?;

    let mut cases = Vec::new();
    for index in 0..count {
        let input_name = file_name(testset, input_pattern, index)?;
        let input = testset.resolve(&input_name)?;
        let answer = testset.resolve(&file_name(testset, answer_pattern, index)?)?;
        let name = input_name.trim_end_matches(".in").to_owned();
        let generated = tests.get(index).filter(|it| it.attribute("cmd").is_some());
        let mut case = match generated {
            _ if input.symlink_metadata().is_ok() => Case::from_pair(name, input, answer)?,
            // An answer that came without its input is not used, as it may be another input's.
            Some(test) => Case::to_be_made(name, recipe(problem, *test)?, problem.root()),
            None => refuse!(
                "{} is missing, and problem.xml names no generator for it; download the package \
                 again",
                input.display()
            ),
        };
        case.sample = tests
            .get(index)
            .is_some_and(|test| test.has("sample", "true"));
        cases.push(case);
    }
    Ok(cases)
}

/// How a `<test>` with a `cmd` is made. A generator that makes several writes a file for each.
fn recipe(problem: Element<'_>, test: Element<'_>) -> Result<Recipe> {
    let command = test.attribute("cmd").unwrap_or_default();
    // Judges split such a command in different ways, and a generator's seed is its arguments.
    if command.contains(['"', '\'']) {
        return Err(test.unsupported("quotes in a generator's command"));
    }
    let mut words = command.split_whitespace().map(str::to_owned);
    let name = words.next().unwrap_or_default();
    let Some(generator) = programs::executable(problem, &name)? else {
        return Err(test.fault(&format!(
            "the generator `{name}` is not among the package's <executables>; download the full \
             package, which holds the generated tests"
        )));
    };
    let mut recipe = Recipe::new(generator, words.collect());
    if let Some(file) = test.attribute("from-file") {
        test.resolve(file)?;
        recipe.input = Product::File(file.to_owned());
    }
    Ok(recipe)
}

fn file_name(testset: Element<'_>, pattern: &str, index: usize) -> Result<String> {
    fill(pattern, index + 1).ok_or_else(|| testset.fault("a path pattern needs a `%02d`"))
}

/// A pattern such as `tests/%02d`, with `number` in it.
fn fill(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = match width {
        "" => 0,
        digits => usize::from(digits.parse::<u8>().ok()?),
    };
    Some(format!("{before}{number:0width$}{after}"))
}

/// Validators are told each test's testset and group. So is a checker, but only one that asks for
/// them: an older testlib would refuse the arguments.
pub fn add_group_arguments(
    testset: Element<'_>,
    cases: &mut [Case],
    checking: &Checking,
) -> Result<()> {
    let checker = checking.checker.as_ref().and_then(Source::path);
    let checker_asks = checker.is_some_and(asks_for_group);
    if checker_asks && checking.interactor.is_some() {
        return Err(testset.unsupported("an interactor with a checker that asks for the group"));
    }
    for (case, test) in cases.iter_mut().zip(testset.all("tests/test")) {
        let mut args = Vec::new();
        if let Some(name) = testset.attribute("name") {
            args.extend(["--testset", name].map(String::from));
        }
        if let Some(group) = test.attribute("group") {
            args.extend(["--group", group].map(String::from));
        }
        let options = case.options_mut();
        if checker_asks {
            options.checker_args.clone_from(&args);
        }
        let every_validator = CaseOptions::EVERY_VALIDATOR.to_owned();
        options.validator_args.insert(every_validator, args);
    }
    Ok(())
}

/// A checker that cannot be read is reported when it is built.
fn asks_for_group(checker: &Path) -> bool {
    files::read_text(checker, LARGEST_CHECKER)
        .is_ok_and(|text| text.contains("checker.group()") || text.contains("checker.testset()"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_pattern_is_filled_with_the_number_of_a_test() {
        for (pattern, number, name) in [
            ("tests/%02d", 7, Some("tests/07")),
            ("tests/%02d.a", 123, Some("tests/123.a")),
            ("data/%d.in", 7, Some("data/7.in")),
            ("tests/01", 7, None),
            ("tests/%0999d", 7, None),
        ] {
            assert_eq!(fill(pattern, number).as_deref(), name, "{pattern}");
        }
    }
}
