//! Sparing a search the start of a runtime. A warm run can say only that a program passes: every
//! failure is that of an ordinary run.

use std::collections::BTreeMap;

use super::{Judge, Judged, Trial};
use crate::build::{Program, WarmRuntime};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::model::results::CaseResult;
use crate::model::{Limits, Verdict};

impl Judge<'_> {
    /// As [`Judge::judge_within`], unless `program` passes in its `warm` runtime.
    pub fn judge_warm(
        &self,
        program: &Program,
        warm: &WarmRuntime,
        limits: Limits,
        trial: &Trial<'_>,
    ) -> Result<Judged> {
        let Some(output) = self.warm_output(warm, limits, trial)? else {
            return self.judge_within(program, limits, trial);
        };
        match self.engine.among_others(|| self.accepts(trial, &output)) {
            Ok(true) => return Ok(passed_warm(trial, output)),
            Ok(false) | Err(Error::Internal(_)) => {}
            Err(other) => return Err(other),
        }
        let judged = self.judge_within(program, limits, trial)?;
        if judged.result.verdict == Verdict::Accepted {
            warm.note_miss();
        }
        Ok(judged)
    }

    /// What a program prints in a warm run, where that is all there is to the trial.
    pub fn warm_output(
        &self,
        warm: &WarmRuntime,
        limits: Limits,
        trial: &Trial<'_>,
    ) -> Result<Option<Blob>> {
        let rules = &self.problem.rules;
        let options = &trial.options;
        let is_input_to_output = rules.checking.is_batch()
            && rules.input_file.is_none()
            && rules.output_file.is_none()
            && rules.exit_for(options).allows(0)
            && options.suit_any_input()
            && options.args.is_empty()
            && options.files.is_none();
        if !is_input_to_output {
            return Ok(None);
        }
        let run = || warm.output(&self.engine.builder, limits, &trial.input);
        self.engine.among_others(run)
    }
}

fn passed_warm(trial: &Trial<'_>, output: Blob) -> Judged {
    Judged {
        result: CaseResult::not_run(trial.name, Verdict::Accepted, None),
        output,
        stderr: Vec::new(),
        written: BTreeMap::new(),
        is_warm: true,
    }
}
