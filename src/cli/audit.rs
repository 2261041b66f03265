//! `gradekit audit`.

use std::path::PathBuf;

use super::console::Console;
use super::exports::Exports;
use super::flags::{self, Common};
use super::{Exit, class, scaffold, start};
use crate::error::Result;
use crate::model::Time;
use crate::model::results::{Audit, ImportOptions};
use crate::report::terminal::{BOLD, Page};
use crate::workflow::Purpose;
use crate::workflow::audit::{self, AuditOptions};
use crate::workflow::class::ClassOptions;

/// Find the programs of a class that pass every case and are still wrong
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit audit problems/largest download.zip
  gradekit audit problems/largest hand-ins --budget 2m --save secret")]
pub struct Args {
    /// A folder or zip, a name under problems/, or 2178
    problem: PathBuf,
    /// The download from the LMS, or one file, folder or zip per student
    submissions: PathBuf,
    /// The list of students, as for `class`
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// How the files are named, as for `class`
    #[arg(long, value_name = "PATTERN")]
    pattern: Option<String>,
    /// The same seed tries the same inputs
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// How long to search and shrink, for the whole class
    #[arg(long, value_name = "TIME", default_value = "30s")]
    budget: Time,
    /// Start Python or Java anew for every input, which is slower
    #[arg(long)]
    fresh: bool,
    /// Add the proposed cases to this folder of the problem
    #[arg(long, value_name = "FOLDER")]
    save: Option<String>,
    /// Add those that are beyond what the cases show too
    #[arg(long, requires = "save")]
    save_beyond: bool,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    exports: Exports,
}

impl Args {
    fn audit_options(&self) -> AuditOptions {
        let search = flags::Search {
            seed: self.seed,
            budget: self.budget,
            fresh: self.fresh,
        };
        AuditOptions {
            class: ClassOptions {
                download: self.submissions.clone(),
                out: None,
                roster: self.roster.clone(),
                adjustments: None,
                pattern: self.pattern.clone(),
                import: ImportOptions::default(),
                assignment: class::assignment_name(&self.problem),
                shard: None,
                explain: None,
                diagnoses: false,
                similar: None,
                export_for_one: self.exports.for_one_submission(),
            },
            search: search.options(),
            save_in: self.save.clone(),
            saves_beyond: self.save_beyond,
        }
    }

    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        let options = self.common.options();
        let audit_options = self.audit_options();
        let private = audit_options.class.private_paths();
        self.exports.around(console, |console| {
            let mut session =
                start::session(&self.problem, &options, Purpose::Grade, private, console)?;
            let audited = audit::audit(&mut session, &audit_options)?;
            let report = &audited.report;

            let mut page = console.page();
            page.class_summary(report);
            match &audited.audit {
                Some(audit) => self.describe(audit, &mut page, console.flags.quiet),
                None => page.line("no program passes every case, so there is nothing to audit"),
            }
            if let Ok(saved) = &audited.saved
                && !saved.is_empty()
            {
                for case in saved {
                    scaffold::say_saved(case, &mut page);
                }
                scaffold::warn_if_broken(&session.problems[0], console);
            }
            console.show(&page)?;
            self.exports.write(report, console)?;
            audited.saved?;
            let has_failed = audited.audit.is_some_and(|it| it.found_wrong_programs());
            Ok(Exit::of(report, has_failed))
        })
    }

    fn describe(&self, audit: &Audit, page: &mut Page, is_quiet: bool) {
        if !is_quiet {
            page.audit_findings(audit);
        }
        page.audit_summary(audit);
        if self.save.is_none() && !audit.cases.is_empty() {
            let advice = "check the cases against the task, add them with --save FOLDER, and run \
                          `gradekit class` again";
            page.prose("next: ", BOLD, advice);
        }
        if !self.save_beyond && !audit.cases_beyond.is_empty() {
            let advice = "--save adds the cases that go beyond only with --save-beyond";
            page.prose("note: ", BOLD, advice);
        }
    }
}
