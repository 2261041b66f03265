//! Holds a graded program against the problem's `[[rule]]` tables. A broken rule is a deduction,
//! and never changes a verdict.

pub(super) mod memory;
mod names;
pub(super) mod reports;

use super::{Judge, Observer};
use crate::error::{Error, Result};
use crate::language::{Language, SourceFile};
use crate::model::results::{Adjustment, AdjustmentKind, Grade, Outcome, RuleBreach};
use crate::model::rounded;
use crate::problem::RuleTable;
use crate::submission::Submission;

/// The files that the student wrote.
pub(super) type OwnSources = [(Language, SourceFile)];

impl Judge<'_> {
    /// Fills in the deductions of a program that ran. Where a rule cannot be checked, the grade
    /// loses its score, since the mark would be a guess.
    pub(super) fn apply_rules(
        &self,
        submission: &Submission,
        grade: &mut Grade,
        observer: &dyn Observer,
    ) -> Result<()> {
        let rules = &self.problem.rules.code_rules;
        if rules.is_empty() || !matches!(grade.outcome, Outcome::Graded { .. }) {
            return Ok(());
        }
        let sources = submission.own_sources();
        if sources.is_empty() {
            let reason = "the problem has rules for the code, and this is no source".to_owned();
            grade.outcome = Outcome::Unclear { reason };
            return Ok(());
        }
        let mut deductions = Vec::new();
        for rule in rules {
            let mut breach = names::breach(rule, &sources);
            if breach.is_none() && rule.memory {
                match self.memory_fault(rule, submission, &sources, grade, observer) {
                    Ok(fault) => breach = fault.map(RuleBreach::Memory),
                    Err(failure) => return lose_score(grade, rule, failure),
                }
            }
            if let Some(breach) = breach {
                deductions.push(Adjustment {
                    kind: AdjustmentKind::Rule,
                    points: rounded(-rule.penalty.of(grade.max_score)),
                    reason: format!("rule \"{}\": {breach}", rule.name),
                });
            }
        }
        grade.deductions = deductions;
        Ok(())
    }
}

fn lose_score(grade: &mut Grade, rule: &RuleTable, failure: Error) -> Result<()> {
    grade.outcome = match failure {
        Error::Interrupted => Outcome::Interrupted,
        Error::Internal(cause) => Outcome::OurFailure {
            cause: Some(format!("cannot check the rule \"{}\": {cause}", rule.name)),
        },
        Error::Usage(_) => return Err(failure),
    };
    Ok(())
}
