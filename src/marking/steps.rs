//! The steps from one student's scores to their marks.
//!
//! What staff decide on a total is shared out among the problems, so that a student's marks always
//! add up to their total.

use super::adjustments::Decision;
use super::lateness::{self, Lateness};
use crate::model::results::{Adjustment, AdjustmentKind, Marking, ProblemInfo, SubmissionResult};
use crate::model::{Amount, Deadline, LateRule, Verdict, rounded};
use crate::text;

/// Takes the steps in their order: rules, lateness, `add`, the bounds, and `score`.
pub fn mark_student(
    results: &mut [SubmissionResult],
    problems: &[ProblemInfo],
    decisions: &[Decision],
) {
    let on = |problem: Option<&str>| {
        let decision = decisions.iter().find(|it| it.problem.as_deref() == problem);
        decision.cloned().unwrap_or_default()
    };
    let mut total = on(None);
    let is_only_problem = results.len() == 1;
    for result in results.iter_mut() {
        let mut own = on(Some(&result.problem));
        if is_only_problem && own.problem.is_none() {
            own = std::mem::take(&mut total);
        }
        own.due = own.due.or(total.due);
        let problem = problems.iter().find(|it| it.name == result.problem);
        let rule = problem.and_then(|it| it.late.as_ref());
        result.marking = Marking::default();
        add_comments(result, &own.comments);
        if let Some(score) = own.score {
            // The rules are kept as steps, so that saved results can be marked again.
            result.marking.steps.clone_from(&result.grade.deductions);
            let points = score.of(result.grade.max_score) - result.mark().unwrap_or(0.0);
            step(result, AdjustmentKind::Score, points, "set by staff");
        } else if total.score.is_none() {
            adjust(result, rule, &own);
        } else {
            result.marking = Marking {
                comment: result.marking.comment.take(),
                ..Marking::by_rules(&result.grade)
            };
        }
    }

    add_comments(&mut results[0], &total.comments);
    match total.score {
        Some(score) => set_total(results, score),
        None => add_to_total(results, &total.add),
    }
}

fn step(result: &mut SubmissionResult, kind: AdjustmentKind, points: f64, reason: &str) {
    result.marking.steps.push(Adjustment {
        kind,
        points: rounded(points),
        reason: reason.to_owned(),
    });
}

fn add_comments(result: &mut SubmissionResult, comments: &[String]) {
    let mut all: Vec<String> = result.marking.comment.take().into_iter().collect();
    all.extend(comments.iter().map(text::escape_controls));
    if !all.is_empty() {
        result.marking.comment = Some(all.join("\n"));
    }
}

fn added_reason(points: f64) -> &'static str {
    if points < 0.0 {
        "taken by staff"
    } else {
        "added by staff"
    }
}

/// Where the cases gave no score, there is nothing to adjust.
fn adjust(result: &mut SubmissionResult, rule: Option<&LateRule>, decision: &Decision) {
    if result.grade.score().is_none() {
        return;
    }
    result.marking.steps.clone_from(&result.grade.deductions);
    let max_score = result.grade.max_score;
    if let Some(rule) = rule
        && result.grade.verdict() != Verdict::Missing
    {
        charge_lateness(result, rule, decision.due);
    }
    for amount in &decision.add {
        let points = amount.of(max_score);
        step(result, AdjustmentKind::Add, points, added_reason(points));
    }
    result.marking.keep_within_bounds(&result.grade);
}

fn charge_lateness(result: &mut SubmissionResult, rule: &LateRule, extension: Option<Deadline>) {
    result.marking.is_lateness_judged = true;
    match lateness::judge(rule, &result.receipt, extension) {
        Lateness::OnTime => {}
        Lateness::Unknown(doubt) => result.marking.lateness_doubt = Some(doubt),
        Lateness::Late { days, reason } => {
            let penalty = lateness::penalty(rule, days, result.grade.max_score);
            step(result, AdjustmentKind::Late, -penalty, &reason);
        }
    }
}

fn max_total(results: &[SubmissionResult]) -> f64 {
    results.iter().map(|result| result.grade.max_score).sum()
}

/// As much of `points` as this mark can gain, or lose, within its bounds.
fn share_of(points: f64, result: &SubmissionResult) -> f64 {
    let mark = result.mark().unwrap_or(0.0);
    let room = (result.grade.max_score - mark).max(0.0);
    points.min(room).max(-mark.max(0.0))
}

/// The problems take the points in their order, and those whose mark staff have set come last.
fn add_to_total(results: &mut [SubmissionResult], amounts: &[Amount]) {
    let max_total = max_total(results);
    let points: f64 = amounts.iter().map(|it| it.of(max_total)).sum();
    let reason = format!(
        "of {} {} on the total",
        text::points(points.abs()),
        added_reason(points)
    );
    let mut left = rounded(points);
    let mut takers: Vec<_> = results
        .iter_mut()
        .filter(|it| it.mark().is_some())
        .collect();
    takers.sort_by_key(|result| result.marking.is_set_by_staff());
    for result in &mut takers {
        let share = share_of(left, result);
        if share != 0.0 {
            step(result, AdjustmentKind::Add, share, &reason);
            left = rounded(left - share);
        }
    }
    if left != 0.0
        && let Some(last) = takers.last_mut()
    {
        step(last, AdjustmentKind::Add, left, &reason);
        last.marking.bound(-left);
    }
}

/// The last problem takes what the bounds leave over, as staff may give more than the maximum.
fn set_total(results: &mut [SubmissionResult], score: Amount) {
    let total = score.of(max_total(results));
    let reason = format!("the total was set to {} by staff", text::points(total));
    let mut left = total - results.iter().filter_map(|it| it.mark()).sum::<f64>();
    let last = results.len() - 1;
    for (position, result) in results.iter_mut().enumerate() {
        let share = if position == last {
            left
        } else {
            share_of(left, result)
        };
        step(result, AdjustmentKind::Score, share, &reason);
        left -= share;
    }
}
