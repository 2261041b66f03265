//! From the model to format 1.

use serde::{Serialize, Serializer};

use super::files::{write_source, write_unassigned};
use super::{FORMAT, json, similar};
use crate::model::results as model;

/// Converts one result at a time as it is written, so that a class is never held twice.
pub struct OneByOne<'a>(&'a [model::SubmissionResult]);

impl Serialize for OneByOne<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(result))
    }
}

pub fn report(report: &model::Report) -> json::Report<OneByOne<'_>> {
    json::Report {
        format: FORMAT,
        results: OneByOne(&report.results),
        problems: report.problems.iter().map(problem).collect(),
        class: report.class.as_ref().map(class),
        findings: report.findings.iter().map(finding).collect(),
        similar: similar::write_pairs(&report.similarity),
        comparisons: report
            .similarity
            .iter()
            .map(similar::write_comparison)
            .collect(),
        interrupted: report.interrupted,
        partial: report.is_partial,
    }
}

fn result(result: &model::SubmissionResult) -> json::SubmissionResult {
    let grade = &result.grade;
    json::SubmissionResult {
        problem: result.problem.clone(),
        submission: result.student.name.clone(),
        student_id: result.student.lms_id.clone(),
        language: grade.language.clone(),
        isolation: grade.isolation,
        isolation_gaps: grade.isolation_gaps.clone(),
        verdict: grade.verdict(),
        score: result.mark(),
        raw_score: grade.score(),
        adjustments: result.marking.steps.iter().map(adjustment).collect(),
        max_score: grade.max_score,
        passed: grade.passed(),
        total: grade.total(),
        message: grade.message().map(str::to_owned),
        notes: grade.notes.iter().map(ToString::to_string).collect(),
        hints: grade.hints.iter().map(hint).collect(),
        groups: grade.groups().iter().map(group).collect(),
        cases: grade.cases.iter().map(case).collect(),
        counterexample: result.counterexample.as_ref().map(counterexample),
        unexplained: result.unexplained,
        sources: result.sources.iter().map(write_source).collect(),
        path: result.path.clone(),
        comment: result.marking.comment.clone(),
        lateness_doubt: result.marking.lateness_doubt.map(lateness_doubt),
        lateness_judged: result.marking.is_lateness_judged,
        hand_in: receipt(&result.receipt),
    }
}

fn adjustment(step: &model::Adjustment) -> json::Adjustment {
    json::Adjustment {
        kind: match step.kind {
            model::AdjustmentKind::Rule => json::AdjustmentKind::Rule,
            model::AdjustmentKind::Late => json::AdjustmentKind::Late,
            model::AdjustmentKind::Add => json::AdjustmentKind::Add,
            model::AdjustmentKind::Bounds => json::AdjustmentKind::Bounds,
            model::AdjustmentKind::Score => json::AdjustmentKind::Score,
        },
        points: step.points,
        reason: step.reason.clone(),
    }
}

fn lateness_doubt(doubt: model::LatenessDoubt) -> json::LatenessDoubt {
    match doubt {
        model::LatenessDoubt::NoTime => json::LatenessDoubt::NoTime,
        model::LatenessDoubt::NoZone => json::LatenessDoubt::NoZone,
        model::LatenessDoubt::NoDeadline => json::LatenessDoubt::NoDeadline,
        model::LatenessDoubt::NotHowLate => json::LatenessDoubt::NotHowLate,
        model::LatenessDoubt::OnTimeForLms => json::LatenessDoubt::OnTimeForLms,
    }
}

fn receipt(receipt: &model::Receipt) -> json::Receipt {
    json::Receipt {
        time: receipt.time.map(Into::into),
        late: receipt.is_late,
        due: receipt.own_due.map(Into::into),
        team: receipt.team.clone(),
        return_path: receipt.return_path.clone(),
        lasting_ids: receipt.lasting_ids.clone(),
    }
}

fn hint(hint: &model::Hint) -> json::Hint {
    let line = hint.line.as_ref();
    json::Hint {
        code: hint.advice.code().to_owned(),
        text: hint.advice.to_string(),
        quotes_case: hint.quotes_case.clone(),
        text_without_case: hint.without_case.as_ref().map(ToString::to_string),
        file: line.map(|it| it.place.file.clone()),
        line: line.map(|it| it.place.line),
        source: line.map(|it| it.text.clone()),
        marked: line.map(|it| [it.marked.start, it.marked.end]),
    }
}

fn case(case: &model::CaseResult) -> json::CaseResult {
    json::CaseResult {
        name: case.name.clone(),
        verdict: case.verdict,
        cpu_ms: case.cpu_ms,
        wall_ms: case.wall_ms,
        memory_kib: case.memory_kib,
        exit_code: case.exit_code,
        signal: case.signal,
        message: case.explanation().map(str::to_owned),
        close: case.close,
        rerun: case.rerun,
        credit: case.credit.map(|credit| match credit {
            model::Credit::Share(share) => json::Credit::Share(share),
            model::Credit::Points(points) => json::Credit::Points(points),
        }),
        detail: case.detail.as_deref().map(detail),
    }
}

fn clue(clue: &model::Clue) -> json::Clue {
    match clue {
        model::Clue::NoOutput => json::Clue::NoOutput,
        model::Clue::WhiteSpace => json::Clue::WhiteSpace,
        model::Clue::LetterCase => json::Clue::LetterCase,
        model::Clue::ExtraOutput => json::Clue::ExtraOutput,
        model::Clue::DeepStack => json::Clue::DeepStack,
        model::Clue::HeapExhausted => json::Clue::HeapExhausted,
        model::Clue::Idle => json::Clue::Idle,
        model::Clue::Deadlock => json::Clue::Deadlock,
        model::Clue::NoOutputFile => json::Clue::NoOutputFile,
        model::Clue::PassesWith(rule) => json::Clue::PassesWith(match rule {
            model::LooserRule::Tokens => json::LooserRule::Tokens,
            model::LooserRule::IgnoreCase => json::LooserRule::IgnoreCase,
            model::LooserRule::Contains => json::LooserRule::Contains,
            model::LooserRule::Numbers => json::LooserRule::Numbers,
        }),
        model::Clue::OffBy(offset) => json::Clue::OffBy(*offset),
        model::Clue::Digests { expected, actual } => {
            json::Clue::Digests(expected.clone(), actual.clone())
        }
        model::Clue::Exception(exception) => {
            let place = exception.place.as_ref().map(ToString::to_string);
            json::Clue::Exception(exception.name.clone(), place)
        }
    }
}

fn worksheet(sheet: &model::Worksheet) -> json::Worksheet {
    let row = |row: &model::WorksheetRow| json::WorksheetRow {
        cells: row.cells.clone(),
        student: row.student.clone().map(|it| (it.name, it.lms_id)),
    };
    json::Worksheet {
        lms: match sheet.lms {
            model::Lms::Canvas => json::Lms::Canvas,
            model::Lms::Moodle => json::Lms::Moodle,
        },
        header: sheet.header.clone(),
        rows: sheet.rows.iter().map(row).collect(),
    }
}

fn finding(finding: &model::Finding) -> json::Finding {
    json::Finding {
        problem: finding.problem.clone(),
        severity: match finding.severity {
            model::Severity::Note => json::Severity::Note,
            model::Severity::Warning => json::Severity::Warning,
            model::Severity::Fault => json::Severity::Fault,
        },
        text: finding.observation.to_string(),
    }
}

fn problem(problem: &model::ProblemInfo) -> json::ProblemInfo {
    json::ProblemInfo {
        name: problem.name.clone(),
        title: problem.title.clone(),
        version: problem.version.clone(),
        reveal: problem.reveal,
        late: problem.late.clone(),
        command: problem.command.clone(),
        cases: problem.cases.iter().map(case_info).collect(),
    }
}

fn case_info(info: &model::CaseInfo) -> json::CaseInfo {
    json::CaseInfo {
        name: info.name.clone(),
        sample: info.sample,
        input: info.input.as_ref().map(preview),
        file: info.file.clone(),
    }
}

fn preview(preview: &model::InputPreview) -> json::InputPreview {
    json::InputPreview {
        text: preview.text.clone(),
        bytes: preview.bytes,
        picture: preview.picture.as_ref().map(picture),
    }
}

fn picture(picture: &model::Picture) -> json::Picture {
    json::Picture {
        text: picture.text.clone(),
        svg: picture.svg.clone(),
    }
}

fn group(group: &model::GroupResult) -> json::GroupResult {
    json::GroupResult {
        name: group.name.clone(),
        score: group.score,
        max_score: group.max_score,
    }
}

fn detail(detail: &model::Detail) -> json::Detail {
    json::Detail {
        command: detail.command.clone(),
        parts: detail.parts.iter().map(wrong_part).collect(),
        difference: detail.difference.as_ref().map(difference),
        output: detail.output.clone(),
        stderr: detail.stderr.clone(),
        dialogue: detail.dialogue.clone(),
        staff_message: detail.staff_message.clone(),
        clues: detail.clues.iter().map(clue).collect(),
        omitted_bytes: detail.omitted_bytes,
    }
}

fn wrong_part(part: &model::WrongPart) -> json::WrongPart {
    json::WrongPart {
        file: part.file.clone(),
        message: part.message.clone(),
        difference: part.difference.as_ref().map(difference),
    }
}

fn difference(difference: &model::Difference) -> json::Difference {
    json::Difference {
        line: difference.line,
        column: difference.column,
        expected: excerpt(&difference.expected),
        actual: excerpt(&difference.actual),
    }
}

fn excerpt(excerpt: &model::Excerpt) -> json::Excerpt {
    json::Excerpt {
        first_line: excerpt.first_line,
        lines: excerpt.lines.clone(),
        cut: excerpt.cut,
    }
}

fn counterexample(counterexample: &model::Counterexample) -> json::Counterexample {
    json::Counterexample {
        input: counterexample.input.clone(),
        expected: counterexample.expected.clone(),
        actual: counterexample.actual.clone(),
        verdict: counterexample.verdict,
        message: counterexample.message.clone(),
        stderr: counterexample.stderr.clone(),
        picture: counterexample.picture.as_ref().map(picture),
        unstable: counterexample.unstable,
        secret: counterexample.secret,
        basis: counterexample.basis,
    }
}

fn class(class: &model::ClassInfo) -> json::ClassInfo {
    json::ClassInfo {
        layout: class.layout.clone(),
        students_digest: class.split_digest.clone(),
        shard: class.shard.as_ref().map(shard),
        unassigned: class.unassigned.iter().map(write_unassigned).collect(),
        worksheet: class.worksheet.as_ref().map(worksheet),
        groups: class.groups.clone(),
        open_questions: class.open_questions.clone(),
        assignment: class.assignment.clone(),
        keep_marks: class.import.keeps_marks,
        column: class.import.column.clone(),
        adjustments: class
            .adjustments
            .clone()
            .map(|table| json::AdjustmentsTable {
                header: table.header,
                columns: table.columns,
                rows: table.rows,
            }),
    }
}

fn shard(shard: &model::Shard) -> json::Shard {
    json::Shard {
        index: shard.index,
        count: shard.count,
    }
}
