//! Trying the other standards of a language, on sources that its first has rejected.
//!
//! The first standard that takes the sources wins, in the order of their rows. But most rejected
//! sources have a plain mistake, and each try takes seconds. So a row is tried from its far
//! end: what two standards both reject is in no standard between them.

use super::Builder;
use super::artifact::Rejection;
use super::compile::Try;
use super::recipe::Recipe;
use crate::language::{Standard, Standards};
use crate::model::Repair;
use crate::submission::NoProgram;

/// A standard, and what came of compiling by it.
struct Tried {
    standard: &'static Standard,
    outcome: Try,
}

impl Builder {
    /// The program of the first other standard that takes `recipe`, after its own gave `rejection`.
    /// Where there is none, the errors are those of the standard that suits it best.
    pub(super) fn try_other_standards(
        &self,
        recipe: &Recipe,
        mut rejection: Rejection,
    ) -> Result<Try, NoProgram> {
        if rejection.broke_limit {
            return Ok(Try::Rejected(rejection));
        }
        let language = &recipe.language;
        let Some(standards) = language.other_standards(&recipe.staged, &rejection.errors) else {
            return Ok(Try::Rejected(rejection));
        };
        let mut clearest = None;
        for row in standards.rows {
            for Tried { standard, outcome } in self.try_row(recipe, row, &standards)? {
                match outcome {
                    Try::Built(mut program) => {
                        program.repairs.push(Repair::OtherStandard {
                            standard: standard.name.to_owned(),
                        });
                        return Ok(Try::Built(program));
                    }
                    Try::Rejected(other) => {
                        if (standards.is_clearer)(&other.errors, &rejection.errors) {
                            rejection = other;
                            clearest = Some(standard.name);
                        }
                    }
                }
            }
        }
        if let Some(name) = clearest {
            rejection.errors += &format!("\n(these are its errors as {name}, which suits it best)");
        }
        Ok(Try::Rejected(rejection))
    }

    /// The nearest standard of `row` that takes `recipe`, or else those that had to be tried, in
    /// the row's order.
    fn try_row(
        &self,
        recipe: &Recipe,
        row: &'static [Standard],
        standards: &Standards,
    ) -> Result<Vec<Tried>, NoProgram> {
        let mut tried = Vec::new();
        for (position, standard) in row.iter().enumerate().rev() {
            let outcome = self.compile(&recipe.in_standard(standard))?;
            let Try::Rejected(Rejection { errors, .. }) = &outcome else {
                let nearer = self.first_that_takes(recipe, &row[..position])?;
                return Ok(vec![nearer.unwrap_or(Tried { standard, outcome })]);
            };
            if (standards.is_unknown)(standard, errors) {
                continue;
            }
            let lasting_error = standards.lasting_error.as_ref();
            let rules_out_the_nearer = lasting_error.is_some_and(|error| errors.contains(error));
            tried.push(Tried { standard, outcome });
            if rules_out_the_nearer {
                break;
            }
        }
        tried.reverse();
        Ok(tried)
    }

    fn first_that_takes(
        &self,
        recipe: &Recipe,
        row: &'static [Standard],
    ) -> Result<Option<Tried>, NoProgram> {
        for standard in row {
            if let outcome @ Try::Built(_) = self.compile(&recipe.in_standard(standard))? {
                return Ok(Some(Tried { standard, outcome }));
            }
        }
        Ok(None)
    }
}
