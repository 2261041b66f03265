use super::{Acceptance, Group, Member, Stop, Total};
use crate::model::Verdict;
use crate::model::results::{CaseResult, Credit};

/// Results from words such as `AC WA`. `PA` earns half, and `-` has no result yet.
fn results(words: &str) -> Vec<Option<CaseResult>> {
    words.split_whitespace().map(result).collect()
}

fn result(word: &str) -> Option<CaseResult> {
    if word == "-" {
        return None;
    }
    let verdict = serde_json::from_value(word.into()).unwrap();
    let mut result = CaseResult::not_run("case", verdict, None);
    if verdict == Verdict::Partial {
        result.credit = Some(Credit::Share(0.5));
    }
    Some(result)
}

/// Three cases that are worth 10, 20 and 60 points.
fn three_cases(total: Total, stop: Stop) -> Group {
    let members = vec![
        Member::case(0, 10.0),
        Member::case(1, 20.0),
        Member::case(2, 60.0),
    ];
    Group::new("", members, total, stop)
}

fn root(members: Vec<Member>) -> Group {
    Group::new("", members, Total::Sum, Stop::Never)
}

#[test]
fn each_total_combines_its_members_in_its_own_way() {
    for (total, verdicts, score) in [
        (Total::Sum, "AC AC AC", 90.0),
        (Total::Sum, "AC WA PA", 40.0),
        (Total::SumIfAccepted, "AC AC AC", 90.0),
        (Total::SumIfAccepted, "AC WA AC", 0.0),
        (Total::Least, "AC AC AC", 10.0),
        (Total::Least, "PA AC AC", 5.0),
        (Total::Least, "AC AC TLE", 0.0),
        (Total::Most, "AC AC AC", 60.0),
        (Total::Most, "AC AC WA", 20.0),
        (Total::Mean, "AC AC AC", 30.0),
        (Total::Mean, "WA WA AC", 20.0),
        (Total::Fixed(7.0), "AC AC AC", 7.0),
        (Total::Fixed(7.0), "AC PA AC", 0.0),
    ] {
        let marks = three_cases(total, Stop::Never).marks(&results(verdicts));
        assert_eq!(marks.score, score, "{total:?} of {verdicts}");
    }
}

#[test]
fn the_full_score_is_what_passing_every_case_earns() {
    for (total, full) in [
        (Total::Sum, 90.0),
        (Total::SumIfAccepted, 90.0),
        (Total::Least, 10.0),
        (Total::Most, 60.0),
        (Total::Mean, 30.0),
        (Total::Fixed(7.0), 7.0),
    ] {
        let group = three_cases(total, Stop::Never);
        assert_eq!(group.max_score(), full, "{total:?}");
    }
}

#[test]
fn a_declared_full_score_bounds_the_cases_under_it() {
    let mut group = three_cases(Total::Sum, Stop::Never);
    assert!(!root(vec![Member::Group(group.clone())]).is_bounded());
    group.max_score = Some(50.0);
    let bounded = root(vec![Member::Group(group)]);
    assert!(bounded.is_bounded());
    assert_eq!(bounded.max_score(), 50.0);
}

#[test]
fn an_empty_group_scores_a_plain_zero() {
    for total in [Total::Sum, Total::Least, Total::Most, Total::Mean] {
        let marks = Group::new("", Vec::new(), total, Stop::Never).marks(&[]);
        assert_eq!(marks.score.to_string(), "0", "{total:?}");
    }
}

#[test]
fn acceptance_says_how_many_members_must_pass() {
    for (acceptance, verdicts, verdict, score) in [
        (Acceptance::All, "AC AC AC", Verdict::Accepted, 7.0),
        (Acceptance::All, "AC WA AC", Verdict::WrongAnswer, 0.0),
        (Acceptance::Any, "WA AC WA", Verdict::Accepted, 7.0),
        (Acceptance::Any, "WA WA WA", Verdict::WrongAnswer, 0.0),
        (Acceptance::Always, "WA WA WA", Verdict::Accepted, 7.0),
    ] {
        let mut group = three_cases(Total::Fixed(7.0), Stop::Never);
        group.acceptance = acceptance;
        let marks = group.marks(&results(verdicts));
        assert_eq!(marks.verdict, verdict, "{acceptance:?} of {verdicts}");
        assert_eq!(marks.score, score, "{acceptance:?} of {verdicts}");
    }
}

#[test]
fn a_stop_leaves_the_later_cases_uncounted() {
    for (stop, verdicts, counted, score) in [
        (Stop::Never, "AC WA AC", [true, true, true], 70.0),
        (Stop::OnRejection, "AC WA AC", [true, true, false], 10.0),
        (Stop::OnRejection, "PA AC AC", [true, false, false], 5.0),
        (Stop::OnLoss, "AC WA AC", [true, true, false], 10.0),
        (Stop::OnLoss, "PA AC AC", [true, true, true], 85.0),
    ] {
        let marks = three_cases(Total::Sum, stop).marks(&results(verdicts));
        assert_eq!(marks.counted, counted, "{stop:?} of {verdicts}");
        assert_eq!(marks.score, score, "{stop:?} of {verdicts}");
    }
}

#[test]
fn a_group_may_accept_part_of_the_points() {
    let mut group = three_cases(Total::SumIfAccepted, Stop::OnRejection);
    group.accepts_partial = true;
    let marks = group.marks(&results("PA AC AC"));
    assert_eq!(marks.verdict, Verdict::Accepted);
    assert_eq!(marks.score, 85.0);
}

#[test]
fn the_worst_failure_is_blamed_unless_the_first_is_asked_for() {
    for (blames_first, verdict) in [(false, Verdict::RuntimeError), (true, Verdict::TimeLimit)] {
        let mut group = three_cases(Total::Sum, Stop::Never);
        group.blames_first = blames_first;
        assert_eq!(group.marks(&results("TLE RE WA")).verdict, verdict);
    }
}

#[test]
fn a_group_runs_only_after_those_that_it_requires_are_accepted() {
    let mut large = Group::all("large", &[1], 70.0);
    large.requires = vec!["small".into()];
    let small = Group::all("small", &[0], 30.0);
    let tree = root(vec![Member::Group(small), Member::Group(large)]);
    for (verdicts, counted, scores) in [
        ("AC AC", [true, true], [30.0, 70.0]),
        ("AC WA", [true, true], [30.0, 0.0]),
        ("WA AC", [true, false], [0.0, 0.0]),
        ("PA AC", [true, false], [15.0, 0.0]),
    ] {
        let marks = tree.marks(&results(verdicts));
        let found: Vec<f64> = marks.groups.iter().map(|group| group.score).collect();
        assert_eq!(marks.counted, counted, "{verdicts}");
        assert_eq!(found, scores, "{verdicts}");
    }
}

#[test]
fn an_unscored_group_is_run_but_changes_no_mark() {
    let samples = Member::Unscored(Group::each("sample", &[0], 5.0));
    let members = vec![samples, Member::case(1, 10.0)];
    let tree = Group::new("", members, Total::SumIfAccepted, Stop::OnRejection);
    for verdicts in ["AC AC", "WA AC"] {
        let marks = tree.marks(&results(verdicts));
        assert_eq!(marks.score, 10.0, "{verdicts}");
        assert_eq!(marks.counted, [true, true], "{verdicts}");
    }
    assert_eq!(tree.max_score(), 10.0);
}

#[test]
fn an_unscored_group_can_be_required() {
    let mut secret = Group::each("secret", &[1], 10.0);
    secret.requires = vec!["sample".into()];
    let samples = Group::each("sample", &[0], 0.0);
    let tree = root(vec![Member::Unscored(samples), Member::Group(secret)]);
    assert_eq!(tree.marks(&results("AC AC")).score, 10.0);
    assert_eq!(tree.marks(&results("WA AC")).score, 0.0);
}

#[test]
fn a_checkers_credit_outranks_the_points_of_the_verdict() {
    let tree = root(vec![Member::Case {
        index: 0,
        points: 8.0,
        points_if_failed: -1.0,
    }]);
    for (verdict, credit, score) in [
        (Verdict::Accepted, None, 8.0),
        (Verdict::WrongAnswer, None, -1.0),
        (Verdict::Partial, Some(Credit::Share(0.25)), 2.0),
        (Verdict::Partial, Some(Credit::Points(3.0)), 3.0),
        (Verdict::Accepted, Some(Credit::Points(12.0)), 12.0),
    ] {
        let mut result = CaseResult::not_run("case", verdict, None);
        result.credit = credit;
        let marks = tree.marks(&[Some(result)]);
        assert_eq!(marks.score, score, "{verdict} with {credit:?}");
    }
}

#[test]
fn a_judge_error_costs_nothing_and_stops_nothing() {
    let marks = three_cases(Total::Sum, Stop::OnRejection).marks(&results("JE AC AC"));
    assert_eq!(marks.score, 90.0);
    assert_eq!(marks.counted, [true, true, true]);
}

#[test]
fn a_case_without_a_result_yet_counts_as_passed() {
    let group = three_cases(Total::Sum, Stop::OnRejection);
    for (verdicts, counted) in [
        ("- - -", [true, true, true]),
        ("- WA -", [true, true, false]),
        ("WA WA -", [true, false, false]),
    ] {
        let marks = group.marks(&results(verdicts));
        assert_eq!(marks.counted, counted, "{verdicts}");
    }
}

#[test]
fn shares_are_rounded_and_add_up_to_the_whole() {
    for (verdicts, score) in [
        ("AC WA WA", 33.333_333),
        ("AC AC WA", 66.666_667),
        ("AC AC AC", 100.0),
        ("AC AC AC AC AC AC AC", 100.0),
    ] {
        let results = results(verdicts);
        let marks = Group::ungrouped(results.len(), 100.0).marks(&results);
        assert_eq!(marks.score, score, "{verdicts}");
    }
}

#[test]
fn only_the_innermost_named_groups_are_reported() {
    let inner = vec![Member::Group(Group::each("secret/a", &[0], 4.0))];
    let secret = Group::new("secret", inner, Total::Sum, Stop::Never);
    let marks = root(vec![Member::Group(secret)]).marks(&results("AC"));
    let names: Vec<&str> = marks.groups.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["secret/a"]);
}

#[test]
fn groups_that_were_never_reached_are_reported_with_zero() {
    let group = |name, case| Member::Group(Group::each(name, &[case], 10.0));
    let secret = Group::new(
        "secret",
        vec![group("b", 1), group("c", 2)],
        Total::Sum,
        Stop::OnRejection,
    );
    let members = vec![group("a", 0), Member::Group(secret)];
    let tree = Group::new("", members, Total::Sum, Stop::OnRejection);
    for (verdicts, scores) in [
        ("WA AC AC", [0.0, 0.0, 0.0]),
        ("AC WA AC", [10.0, 0.0, 0.0]),
    ] {
        let marks = tree.marks(&results(verdicts));
        let found: Vec<f64> = marks.groups.iter().map(|group| group.score).collect();
        assert_eq!(found, scores, "{verdicts}");
    }
}

#[test]
fn only_a_stop_or_a_requirement_can_skip_cases() {
    let mut dependent = Group::each("b", &[0], 1.0);
    dependent.requires = vec!["a".into()];
    for (group, can_skip) in [
        (Group::each("a", &[0], 1.0), false),
        (Group::all("a", &[0], 1.0), true),
        (dependent, true),
    ] {
        assert_eq!(root(vec![Member::Group(group)]).can_skip(), can_skip);
    }
}
