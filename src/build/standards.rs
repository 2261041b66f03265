//! Trying the other standards of a language, on sources that its first has rejected.
//!
//! The first standard that takes the sources wins, in the order of their rows. But most rejected
//! sources have a plain mistake, and each try takes seconds. So the far end of a row is asked
//! first: a feature that both ends lack is in no standard between them.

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

    /// The standards of `row` that had to be tried, in its order.
    fn try_row(
        &self,
        recipe: &Recipe,
        row: &'static [Standard],
        standards: &Standards,
    ) -> Result<Vec<Tried>, NoProgram> {
        let Some(far_end) = self.try_far_end(recipe, row, standards)? else {
            return Ok(Vec::new());
        };
        if let Try::Rejected(rejection) = &far_end.outcome
            && let Some(error) = &standards.lasting_error
            && rejection.errors.contains(error)
        {
            return Ok(vec![far_end]);
        }
        let mut tried = Vec::new();
        for standard in row.iter().take_while(|it| *it != far_end.standard) {
            let outcome = self.compile(&recipe.in_standard(standard))?;
            let is_built = matches!(outcome, Try::Built(_));
            tried.push(Tried { standard, outcome });
            if is_built {
                return Ok(tried);
            }
        }
        tried.push(far_end);
        Ok(tried)
    }

    /// Tries the last standard of `row` that the compiler knows. It refuses the others at once.
    fn try_far_end(
        &self,
        recipe: &Recipe,
        row: &'static [Standard],
        standards: &Standards,
    ) -> Result<Option<Tried>, NoProgram> {
        for standard in row.iter().rev() {
            match self.compile(&recipe.in_standard(standard))? {
                Try::Rejected(it) if (standards.is_unknown)(standard, &it.errors) => {}
                outcome => return Ok(Some(Tried { standard, outcome })),
            }
        }
        Ok(None)
    }
}
