//! From format 1 to the model. Whatever is read is written again just as it was.

use std::sync::Arc;

use super::files::{read_source, read_unassigned};
use super::{json, sentences, similar};
use crate::model::Deadline;
use crate::model::results::{self as model, Outcome, SavedOutcome};

pub fn report(report: json::Report) -> model::Report {
    model::Report {
        results: report.results.into_iter().map(result).collect(),
        problems: report.problems.into_iter().map(problem).collect(),
        class: report.class.map(class),
        findings: report.findings.into_iter().map(finding).collect(),
        similarity: similar::read(report.comparisons, report.similar.unwrap_or_default()),
        interrupted: report.interrupted,
        is_partial: report.partial,
    }
}

fn result(result: json::SubmissionResult) -> model::SubmissionResult {
    let mut marking = model::Marking {
        steps: result.adjustments.into_iter().map(adjustment).collect(),
        comment: result.comment,
        is_lateness_judged: result.lateness_judged,
        lateness_doubt: result.lateness_doubt.map(lateness_doubt),
    };
    let mut score = result.raw_score;
    // Older results have no `raw_score`, and staff may have typed a `score` into any.
    if marking.mark(score) != result.score {
        score = result.score;
        marking.steps.clear();
    }
    let saved = SavedOutcome {
        verdict: result.verdict,
        score,
        groups: result.groups.into_iter().map(group).collect(),
        passed: result.passed,
        total: result.total,
        message: result.message,
    };
    let grade = model::Grade {
        outcome: Outcome::Saved(Box::new(saved.clone())),
        max_score: result.max_score,
        cases: result.cases.into_iter().map(case).collect(),
        language: result.language,
        isolation: result.isolation,
        isolation_gaps: result.isolation_gaps,
        notes: result.notes.into_iter().map(sentences::note).collect(),
        hints: result.hints.into_iter().map(hint).collect(),
        deductions: marking.deductions(),
    };
    model::SubmissionResult {
        problem: result.problem,
        student: model::StudentId {
            name: result.submission,
            lms_id: result.student_id,
        },
        grade: with_recognised_outcome(grade, saved),
        counterexample: result.counterexample.map(counterexample),
        unexplained: result.unexplained,
        sources: result.sources.into_iter().map(read_source).collect(),
        path: result.path,
        receipt: receipt(result.hand_in),
        marking,
    }
}

fn adjustment(step: json::Adjustment) -> model::Adjustment {
    model::Adjustment {
        kind: match step.kind {
            json::AdjustmentKind::Rule => model::AdjustmentKind::Rule,
            json::AdjustmentKind::Late => model::AdjustmentKind::Late,
            json::AdjustmentKind::Add => model::AdjustmentKind::Add,
            json::AdjustmentKind::Bounds => model::AdjustmentKind::Bounds,
            json::AdjustmentKind::Score => model::AdjustmentKind::Score,
        },
        points: step.points,
        reason: step.reason,
    }
}

fn lateness_doubt(doubt: json::LatenessDoubt) -> model::LatenessDoubt {
    match doubt {
        json::LatenessDoubt::NoTime => model::LatenessDoubt::NoTime,
        json::LatenessDoubt::NoZone => model::LatenessDoubt::NoZone,
        json::LatenessDoubt::NoDeadline => model::LatenessDoubt::NoDeadline,
        json::LatenessDoubt::NotHowLate => model::LatenessDoubt::NotHowLate,
        json::LatenessDoubt::OnTimeForLms => model::LatenessDoubt::OnTimeForLms,
    }
}

fn receipt(receipt: json::Receipt) -> model::Receipt {
    model::Receipt {
        time: receipt.time.map(Deadline::moment),
        is_late: receipt.late,
        own_due: receipt.due.map(Deadline::moment),
        team: receipt.team,
        return_path: receipt.return_path,
        lasting_ids: receipt.lasting_ids,
    }
}

/// Gives `grade` the first outcome that would be written as exactly these fields.
fn with_recognised_outcome(mut grade: model::Grade, saved: SavedOutcome) -> model::Grade {
    let text = || saved.message.clone().unwrap_or_default();
    let candidates = [
        Outcome::DoesNotCompile { errors: text() },
        Outcome::Missing { reason: text() },
        Outcome::Unclear { reason: text() },
        Outcome::OurFailure {
            cause: saved.message.clone(),
        },
        Outcome::Graded {
            verdict: saved.verdict,
            score: saved.score.unwrap_or_default(),
            groups: saved.groups.clone(),
        },
        Outcome::Interrupted,
        Outcome::SearchPassed {
            inputs: saved.passed,
        },
        Outcome::SearchFailed {
            verdict: saved.verdict,
        },
    ];
    for candidate in candidates {
        grade.outcome = candidate;
        if grade.verdict() == saved.verdict
            && grade.score() == saved.score
            && grade.groups() == saved.groups
            && grade.passed() == saved.passed
            && grade.total() == saved.total
            && grade.message() == saved.message.as_deref()
        {
            return grade;
        }
    }
    grade.outcome = Outcome::Saved(Box::new(saved));
    grade
}

fn hint(hint: json::Hint) -> model::Hint {
    let advice = |text| sentences::advice(hint.code.clone(), text);
    let line = hint.file.zip(hint.line).map(|(file, line)| {
        let text = hint.source.unwrap_or_default();
        let [start, end] = hint.marked.unwrap_or_default();
        let whole = model::SourceLine {
            place: model::Place { file, line },
            marked: 0..text.len(),
            text,
        };
        whole.marking(start..end)
    });
    model::Hint {
        advice: advice(hint.text),
        line,
        quotes_case: hint.quotes_case,
        without_case: hint.text_without_case.map(advice),
    }
}

fn case(case: json::CaseResult) -> model::CaseResult {
    let skip_reason = case.message.as_deref().and_then(sentences::skip_reason);
    model::CaseResult {
        name: case.name,
        verdict: case.verdict,
        cpu_ms: case.cpu_ms,
        wall_ms: case.wall_ms,
        memory_kib: case.memory_kib,
        exit_code: case.exit_code,
        signal: case.signal,
        message: if skip_reason.is_some() {
            None
        } else {
            case.message
        },
        skip_reason,
        close: case.close,
        rerun: case.rerun,
        is_unstable: false,
        credit: case.credit.map(|credit| match credit {
            json::Credit::Share(share) => model::Credit::Share(share),
            json::Credit::Points(points) => model::Credit::Points(points),
        }),
        detail: case.detail.map(detail).map(Arc::new),
    }
}

fn clue(clue: json::Clue) -> model::Clue {
    match clue {
        json::Clue::NoOutput => model::Clue::NoOutput,
        json::Clue::WhiteSpace => model::Clue::WhiteSpace,
        json::Clue::LetterCase => model::Clue::LetterCase,
        json::Clue::ExtraOutput => model::Clue::ExtraOutput,
        json::Clue::DeepStack => model::Clue::DeepStack,
        json::Clue::HeapExhausted => model::Clue::HeapExhausted,
        json::Clue::Idle => model::Clue::Idle,
        json::Clue::Deadlock => model::Clue::Deadlock,
        json::Clue::NoOutputFile => model::Clue::NoOutputFile,
        json::Clue::PassesWith(rule) => model::Clue::PassesWith(match rule {
            json::LooserRule::Tokens => model::LooserRule::Tokens,
            json::LooserRule::IgnoreCase => model::LooserRule::IgnoreCase,
            json::LooserRule::Contains => model::LooserRule::Contains,
            json::LooserRule::Numbers => model::LooserRule::Numbers,
        }),
        json::Clue::OffBy(offset) => model::Clue::OffBy(offset),
        json::Clue::Digests(expected, actual) => model::Clue::Digests { expected, actual },
        json::Clue::Exception(name, place) => model::Clue::Exception(model::Exception {
            name,
            place: place.as_deref().and_then(sentences::place),
            ..model::Exception::default()
        }),
    }
}

fn worksheet(sheet: json::Worksheet) -> model::Worksheet {
    let row = |row: json::WorksheetRow| model::WorksheetRow {
        cells: row.cells,
        student: row
            .student
            .map(|(name, lms_id)| model::StudentId { name, lms_id }),
    };
    model::Worksheet {
        lms: match sheet.lms {
            json::Lms::Canvas => model::Lms::Canvas,
            json::Lms::Moodle => model::Lms::Moodle,
        },
        header: sheet.header,
        rows: sheet.rows.into_iter().map(row).collect(),
    }
}

fn finding(finding: json::Finding) -> model::Finding {
    model::Finding {
        problem: finding.problem,
        severity: match finding.severity {
            json::Severity::Note => model::Severity::Note,
            json::Severity::Warning => model::Severity::Warning,
            json::Severity::Fault => model::Severity::Fault,
        },
        observation: model::Observation::Quoted(finding.text),
    }
}

fn problem(problem: json::ProblemInfo) -> model::ProblemInfo {
    model::ProblemInfo {
        name: problem.name,
        title: problem.title,
        version: problem.version,
        reveal: problem.reveal,
        late: problem.late,
        command: problem.command,
        cases: problem.cases.into_iter().map(case_info).collect(),
    }
}

fn case_info(info: json::CaseInfo) -> model::CaseInfo {
    model::CaseInfo {
        name: info.name,
        sample: info.sample,
        input: info.input.map(preview),
        file: info.file,
    }
}

fn preview(preview: json::InputPreview) -> model::InputPreview {
    model::InputPreview {
        text: preview.text,
        bytes: preview.bytes,
        picture: preview.picture.map(picture),
    }
}

fn picture(picture: json::Picture) -> model::Picture {
    model::Picture {
        text: picture.text,
        svg: picture.svg,
    }
}

fn group(group: json::GroupResult) -> model::GroupResult {
    model::GroupResult {
        name: group.name,
        score: group.score,
        max_score: group.max_score,
    }
}

fn detail(detail: json::Detail) -> model::Detail {
    model::Detail {
        command: detail.command,
        parts: detail.parts.into_iter().map(wrong_part).collect(),
        difference: detail.difference.map(difference),
        output: detail.output,
        stderr: detail.stderr,
        dialogue: detail.dialogue,
        staff_message: detail.staff_message,
        clues: detail.clues.into_iter().map(clue).collect(),
        omitted_bytes: detail.omitted_bytes,
    }
}

fn wrong_part(part: json::WrongPart) -> model::WrongPart {
    model::WrongPart {
        file: part.file,
        message: part.message,
        difference: part.difference.map(difference),
    }
}

fn difference(difference: json::Difference) -> model::Difference {
    model::Difference {
        line: difference.line,
        column: difference.column,
        expected: excerpt(difference.expected),
        actual: excerpt(difference.actual),
    }
}

fn excerpt(excerpt: json::Excerpt) -> model::Excerpt {
    model::Excerpt {
        first_line: excerpt.first_line,
        lines: excerpt.lines,
        cut: excerpt.cut,
    }
}

fn counterexample(counterexample: json::Counterexample) -> model::Counterexample {
    model::Counterexample {
        input: counterexample.input,
        expected: counterexample.expected,
        actual: counterexample.actual,
        verdict: counterexample.verdict,
        message: counterexample.message,
        stderr: counterexample.stderr,
        picture: counterexample.picture.map(picture),
        unstable: counterexample.unstable,
        secret: counterexample.secret,
        basis: counterexample.basis,
    }
}

fn class(class: json::ClassInfo) -> model::ClassInfo {
    model::ClassInfo {
        layout: class.layout,
        split_digest: class.students_digest,
        shard: class.shard.map(shard),
        unassigned: class.unassigned.into_iter().map(read_unassigned).collect(),
        worksheet: class.worksheet.map(worksheet),
        groups: class.groups,
        open_questions: class.open_questions,
        assignment: class.assignment,
        import: model::ImportOptions {
            keeps_marks: class.keep_marks,
            column: class.column,
        },
        adjustments: class.adjustments.map(|table| model::AdjustmentsTable {
            header: table.header,
            columns: table.columns,
            rows: table.rows,
        }),
    }
}

fn shard(shard: json::Shard) -> model::Shard {
    model::Shard {
        index: shard.index,
        count: shard.count,
    }
}
