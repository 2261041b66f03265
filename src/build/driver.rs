//! Telling a fault in the staff's own files from a student's.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Builder;
use super::compile::Try;
use crate::error::Error;
use crate::language::STAFF_FOLDER;
use crate::submission::{NoProgram, Sources};

/// How compilers word an error in the syntax, which no missing function or type explains.
static BAD_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    let signs = [
        r"error: expected .{1,8}[;)}].{0,12} (before|at end|after)",
        r"error: expected declaration or statement at end",
        r"error: missing terminating",
        r"error: ('.' expected|illegal start|reached end of file|unclosed)",
        r"^error: (expected |unexpected closing|mismatched closing|this file contains an unclosed)",
        r"(?i:syntax error)|error: [Ee]xpecting",
        r"error (CS1525|CS1002|TS1\d\d\d)",
    ];
    Regex::new(&signs.join("|")).expect("the pattern is valid")
});

impl Builder {
    /// Fails where the driver of `sources` is a script that could never start.
    pub(super) fn check_script_driver(&self, sources: &Sources) -> Result<(), NoProgram> {
        if !sources.has_driver() || !sources.language.is_interpreted() {
            return Ok(());
        }
        let recipe = self
            .recipe(&sources.language, &sources.files[..1])
            .map_err(Error::from)?;
        match self.compile(&recipe)? {
            Try::Built(_) => Ok(()),
            Try::Rejected(rejection) => Err(staffs_fault(&rejection.errors)),
        }
    }

    /// Fails where the staff's files have bad syntax even without a line of the student's.
    pub(super) fn check_staffs_syntax(&self, sources: &Sources) -> Result<(), NoProgram> {
        if !sources.has_driver() || sources.language.is_interpreted() {
            return Ok(());
        }
        let mut files = sources.files.clone();
        for file in files.iter_mut().filter(|it| !it.is_staffs) {
            // The staff's code may paste the file in, so it has to be there.
            file.name = file.placed_name().to_owned();
            file.text.clear();
            file.is_unit = false;
        }
        let recipe = self
            .recipe(&sources.language, &files)
            .map_err(Error::from)?;
        if let Try::Rejected(rejection) = self.compile(&recipe)?
            && starts_with_bad_syntax(&rejection.errors)
        {
            return Err(staffs_fault(&rejection.errors));
        }
        Ok(())
    }
}

/// Later errors may follow from a missing name, so only the first counts.
fn starts_with_bad_syntax(errors: &str) -> bool {
    let first = errors.lines().find(|line| line.contains("error"));
    errors.contains(STAFF_FOLDER) && first.is_some_and(|line| BAD_SYNTAX.is_match(line))
}

fn staffs_fault(errors: &str) -> NoProgram {
    Error::internal(format!("the staff's own code does not compile:\n{errors}")).into()
}
