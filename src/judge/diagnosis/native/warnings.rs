//! What the graded build's warnings add to the runs, and which of them can explain a failure alone.

use super::finding::{Finding, file_of};
use crate::judge::rules::OwnSources;
use crate::judge::rules::reports::own_place;
use crate::language::{CompilerWarning, Concern, SourceFile, Token, TokenKind, compiler_warnings};
use crate::model::results::{Fault, Place, Unset};
use crate::text;

/// A longer message is made of the names of templates.
const MESSAGE_COLUMNS: usize = 200;

/// The warnings about the student's own lines.
pub struct Warnings<'a> {
    all: Vec<(Place, CompilerWarning)>,
    sources: &'a OwnSources,
}

/// What is known of a failure in which no run showed a fault.
pub struct Unconfirmed {
    /// The sanitizers watched the program to its end.
    pub was_checked: bool,
    pub is_timeout: bool,
    /// The answer has a number that an `int` may not hold.
    pub has_large_numbers: bool,
}

impl<'a> Warnings<'a> {
    pub fn read(output: &str, sources: &'a OwnSources) -> Self {
        let placed = |it: CompilerWarning| Some((place_of(&it.location, sources)?, it));
        let all = compiler_warnings(output)
            .into_iter()
            .filter_map(placed)
            .collect();
        Self { all, sources }
    }

    pub fn has(&self, is_wanted: impl Fn(&Concern) -> bool) -> bool {
        self.all.iter().any(|(_, it)| is_wanted(&it.concern))
    }

    /// `finding` with the names and the lines that the compiler knows.
    pub fn sharpen(&self, finding: Finding) -> Finding {
        let sharper = match &finding.fault {
            // The sanitizer names the function's first line, and the compiler where it ends.
            Fault::NoReturn { .. } => self
                .all
                .iter()
                .filter(|(_, it)| matches!(it.concern, Concern::NoReturn { .. }))
                .filter(|(at, _)| at.file == finding.place.file && at.line >= finding.place.line)
                .min_by_key(|(at, _)| at.line),
            Fault::Uninitialised(unset) => self.about_unset(&finding.place, unset),
            _ => None,
        };
        sharper.map_or(finding, |it| self.finding(it))
    }

    /// The warning of the same use, or else of a variable in the function that made the value.
    fn about_unset(&self, used: &Place, unset: &Unset) -> Option<&(Place, CompilerWarning)> {
        let function_on = match unset {
            Unset::Allocated { .. } => return None,
            Unset::Local { function_on } => *function_on,
            _ => used.line,
        };
        let function = function_on..=self.end_of_function(used, function_on)?;
        self.all
            .iter()
            .filter(|(_, it)| matches!(it.concern, Concern::Uninitialised { .. }))
            .filter(|(at, _)| at == used || (at.file == used.file && function.contains(&at.line)))
            .min_by_key(|(at, _)| at.line.abs_diff(used.line))
    }

    /// The line on which the outermost braces that are open on or after `line` close.
    fn end_of_function(&self, in_file_of: &Place, line: u32) -> Option<u32> {
        let file = file_of(in_file_of, self.sources)?;
        let mut depth = 0;
        for token in self.code_of(file) {
            match token.text {
                "{" => depth += 1,
                "}" if depth == 1 && token.line >= line as usize => return Some(token.line as u32),
                "}" => depth -= 1,
                _ => {}
            }
        }
        None
    }

    /// The one variable that may be uninitialised, where a run has shown that something is.
    pub fn only_unset_variable(&self) -> Option<Finding> {
        let mut unset = self.all.iter().filter_map(|it| match &it.1.concern {
            Concern::Uninitialised { variable, .. } => Some((variable, it)),
            _ => None,
        });
        let (variable, first) = unset.next()?;
        unset
            .all(|(other, _)| other == variable)
            .then(|| self.finding(first))
    }

    /// A warning of what would lead to `finding`, such as a `scanf` without its `&`.
    pub fn cause_of(&self, finding: &Finding) -> Option<Finding> {
        let may_come_from_afar = matches!(
            finding.fault,
            Fault::Uninitialised(_) | Fault::NullPointer | Fault::Dangling
        );
        let cause = self.all.iter().find(|(at, it)| {
            it.concern == Concern::WrongMemory && (may_come_from_afar || *at == finding.place)
        })?;
        Some(self.finding(cause))
    }

    /// The first warning that could explain such a failure.
    pub fn likeliest(&self, failure: &Unconfirmed) -> Option<Finding> {
        let could_explain = |concern: &Concern| match concern {
            Concern::NoReturn { function } => {
                function
                    .as_ref()
                    .is_none_or(|name| self.uses_result_of(name))
                    || (!failure.was_checked && !failure.is_timeout)
            }
            Concern::Uninitialised { .. } => false,
            _ if failure.is_timeout => false,
            Concern::Checkable | Concern::EndlessRecursion => !failure.was_checked,
            Concern::NarrowFormat => failure.has_large_numbers,
            Concern::WrongMemory | Concern::Slip => true,
        };
        // Many a function that is right has a path without `return` that is never taken.
        let is_weak = |concern: &Concern| matches!(concern, Concern::NoReturn { .. });
        let likely = self.all.iter().filter(|(_, it)| could_explain(&it.concern));
        Some(self.finding(likely.min_by_key(|(_, it)| is_weak(&it.concern))?))
    }

    /// Whether a call of `function` stands inside an expression. The staff's driver uses the result
    /// of one that the student never calls.
    fn uses_result_of(&self, function: &str) -> bool {
        let mut mentions = 0;
        for (_, file) in self.sources {
            for pair in self
                .code_of(file)
                .windows(2)
                .filter(|it| it[1].text == function)
            {
                let before = pair[0].text;
                if before == "return" || "=(,+-*/%!<>&|?[".contains(before) {
                    return true;
                }
                mentions += 1;
            }
        }
        mentions == 1 && function != "main"
    }

    /// The same warnings, where a run has shown that each function returned a value.
    pub fn without_missing_returns(mut self) -> Self {
        self.all
            .retain(|(_, it)| !matches!(it.concern, Concern::NoReturn { .. }));
        self
    }

    fn finding(&self, (place, warning): &(Place, CompilerWarning)) -> Finding {
        let fault = match &warning.concern {
            Concern::NoReturn { function } => Fault::NoReturn {
                function: function.clone(),
            },
            Concern::Uninitialised {
                variable,
                declared_at,
            } => {
                return self.unset_variable(variable, place, declared_at.as_deref());
            }
            _ => Fault::Warning {
                message: text::clip(&warning.message, MESSAGE_COLUMNS).into_owned(),
            },
        };
        Finding::new(fault, place.clone())
    }

    fn unset_variable(&self, name: &str, warned_at: &Place, declared_at: Option<&str>) -> Finding {
        let mut used = warned_at.clone();
        let mut declared = declared_at.and_then(|it| place_of(it, self.sources));
        // A compiler that has lost track of the use warns at the declaration.
        if declared.is_none()
            && let Some(line) = self.first_read_after_declaration(name, warned_at)
        {
            declared = Some(warned_at.clone());
            used.line = line;
        }
        let unset = Unset::Variable {
            name: name.to_owned(),
            declared_on: declared.filter(|it| it.file == used.file).map(|it| it.line),
        };
        Finding::new(Fault::Uninitialised(unset), used)
    }

    /// The first line that reads `variable`, if `place` declares it.
    fn first_read_after_declaration(&self, variable: &str, place: &Place) -> Option<u32> {
        let code = self.code_of(file_of(place, self.sources)?);
        let mut mentions = code
            .windows(4)
            .filter(|it| it[1].text == variable && it[1].line >= place.line as usize);
        let [before, name, after, _] = mentions.next()? else {
            return None;
        };
        let follows_type = (before.kind == TokenKind::Word && before.text != "return")
            || [",", "*"].contains(&before.text);
        if name.line != place.line as usize || !follows_type || ![",", ";"].contains(&after.text) {
            return None;
        }
        let is_assigned = |it: &[Token<'_>]| it[2].text == "=" && it[3].text != "=";
        Some(mentions.find(|it| !is_assigned(it))?[1].line as u32)
    }

    /// The tokens of `file` that mean something.
    fn code_of(&self, file: &'a SourceFile) -> Vec<Token<'a>> {
        let (language, _) = &self.sources[0];
        let is_code = |it: &Token<'_>| !matches!(it.kind, TokenKind::Space | TokenKind::Comment);
        language.tokens(&file.text).filter(is_code).collect()
    }
}

fn place_of(location: &str, sources: &OwnSources) -> Option<Place> {
    own_place(&format!(" {location}"), sources)
}
