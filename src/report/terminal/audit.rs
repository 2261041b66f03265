//! What `audit` found.

use super::{BOLD, GREEN, Page, RED, YELLOW, paint};
use crate::model::results::{Audit, Basis, Dispute, ProposedCase};
use crate::text;

/// Of a disputed input and its answers.
const SHOWN_LINES: usize = 12;
const SHOWN_COLUMNS: usize = 200;

impl Page {
    /// The proposed cases, and where the class contradicts the reference.
    pub fn audit_findings(&mut self, audit: &Audit) {
        for case in &audit.cases {
            self.proposed_case(case, audit);
        }
        if !audit.cases_beyond.is_empty() {
            self.gap();
            self.line(paint(YELLOW.bold(), "Beyond what the cases show"));
            let caution = "No case is like these inputs, so check that the task allows them.";
            self.prose("", BOLD, caution);
        }
        for case in &audit.cases_beyond {
            self.proposed_case(case, audit);
        }
        if let Some(dispute) = &audit.dispute {
            self.dispute(dispute, audit);
        }
        self.gap();
    }

    fn proposed_case(&mut self, case: &ProposedCase, audit: &Audit) {
        self.counterexample(&case.counterexample);
        let mut names: Vec<String> = case.students.iter().map(ToString::to_string).collect();
        if let [first, _, ..] = &mut names[..] {
            first.push_str(" (shown)");
        }
        self.prose("  wrong: ", RED.bold(), &names.join(", "));
        let reference = if audit.has_reference {
            "the reference, and "
        } else {
            ""
        };
        let programs = text::count(audit.programs, "program");
        let support = format!("{reference}{} of {programs}", case.agreeing);
        self.prose("  right: ", GREEN.bold(), &support);
    }

    fn dispute(&mut self, dispute: &Dispute, audit: &Audit) {
        self.gap();
        let heading = "Most programs contradict the reference";
        self.line(paint(YELLOW.bold(), heading));
        let mut advice = format!(
            "They do on {}, for which nobody is accused. The reference may be wrong, the input \
             invalid, or the mistake a common one.",
            text::count(audit.inputs.disputed, "input")
        );
        if dispute.is_beyond {
            advice += " This input is beyond what the cases show.";
        }
        self.prose("", BOLD, &advice);
        let theirs = format!("{} of {} programs print", dispute.agreeing, audit.programs);
        for (heading, content) in [
            ("input", &dispute.input),
            ("the reference prints", &dispute.reference_answer),
            (&theirs, &dispute.their_answer),
        ] {
            let content = text::first_lines(content, SHOWN_LINES, SHOWN_COLUMNS);
            self.block(heading, &content);
        }
    }

    fn left_out(&mut self, inputs: usize, reason: &str) {
        if inputs > 0 {
            let note = format!(
                "{} did not count, as {reason}",
                text::count(inputs, "input")
            );
            self.prose("note: ", BOLD, &note);
        }
    }

    /// What the findings rest on, and how many there are.
    pub fn audit_summary(&mut self, audit: &Audit) {
        self.prose("basis: ", BOLD, &basis(audit));
        let inputs = audit.inputs;
        self.left_out(inputs.disputed, "most programs contradict the reference");
        self.left_out(inputs.undecided, "too few programs agree on an answer");
        self.left_out(inputs.unanswered, "the reference does not end cleanly");
        if let Some(failure) = &audit.first_failure {
            let reason = format!("a run could not be judged: {failure}");
            self.left_out(inputs.unjudged, &reason);
        }

        let tried = format!(
            "{} on {}",
            text::count(audit.programs, "distinct program"),
            text::count(audit.inputs.counted, "input")
        );
        if !audit.found_wrong_programs() {
            self.prose("no wrong program ", GREEN.bold(), &format!("among {tried}"));
            return;
        }
        let mut found = format!(
            "{} of {} with every case passed",
            students_in(&audit.cases),
            text::count(audit.passing_students, "student")
        );
        if !audit.cases_beyond.is_empty() {
            let beyond = students_in(&audit.cases_beyond);
            found += &format!(", and {beyond} more beyond what the cases show");
        }
        self.prose("wrong: ", RED.bold(), &format!("{found}; tried {tried}"));
    }
}

fn students_in(cases: &[ProposedCase]) -> usize {
    cases.iter().map(|case| case.students.len()).sum()
}

fn basis(audit: &Audit) -> String {
    let answers = if !audit.has_reference {
        "There is no reference, so the answers are those of a clear majority of the passing \
         programs."
    } else if audit.is_inferred {
        "One counts only where the reference ends cleanly and most other passing programs agree \
         with it."
    } else {
        "The answers are the reference's."
    };
    let origin = match audit.origin {
        Basis::Generator => "the problem's generator",
        Basis::Format => "the problem's input format",
        Basis::Inferred | Basis::Beyond => "a format that was inferred from the cases",
        Basis::Case | Basis::Edited | Basis::Validator => "edits of the cases",
    };
    let check = if audit.is_inferred && audit.is_checked {
        ", and the validator accepts them"
    } else {
        ""
    };
    format!("The inputs come from {origin}{check}. {answers}")
}
