//! What a class keeps of many long failures, and its large inputs.

use serde_json::Value;

use crate::support::*;

/// A student who fails two samples and twenty secret cases on long lines, and crashes on the last.
fn failing_course() -> Place {
    let place = Place::new();
    let long = format!("{}\n", "1234567 ".repeat(100)).repeat(10);
    for name in ["sample/1", "sample/2"] {
        place.case(name, name, format!("{name}{long}"));
    }
    for number in 1..=20 {
        let name = format!("secret/{number}");
        place.case(&name, &name, format!("{name}{long}"));
    }
    let program = "read name; [ $name = secret/20 ] && echo the cause >&2 && exit 3; \
                   for i in 1 2 3 4 5 6 7 8 9; do seq -s ' ' 200; done";
    place
        .write("gradekit.toml", SHELL)
        .write("class/student-01.sh", program);
    place
}

fn cases(report: &Value) -> &Vec<Value> {
    report["results"][0]["cases"].as_array().unwrap()
}

fn names_with_a_diff(report: &Value) -> Vec<&str> {
    let with_diff = cases(report)
        .iter()
        .filter(|it| it["detail"]["difference"].is_object());
    with_diff.map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn only_the_first_long_failures_keep_their_excerpts() {
    let place = failing_course();
    let report = grade_class(&place, "p class").json();
    assert_eq!(
        names_with_a_diff(&report),
        ["sample/1", "sample/2", "secret/1", "secret/2"]
    );
    let [.., abridged, crash] = &cases(&report)[..] else {
        panic!("no cases");
    };
    assert_mentions(&abridged["message"], "line 1");
    assert!(abridged["detail"]["omitted_bytes"].as_u64().unwrap() > 0);
    assert_mentions(&crash["detail"]["stderr"], "the cause");
    let page = place.read("graded/index.html");
    assert_contains(&page, "Only the first failures are kept in full");
    assert!(place.read("graded/.gradekit/journal").len() < 40_000);
}

#[test]
fn a_run_keeps_every_excerpt() {
    let report = failing_course().run("run p class/student-01.sh --json -");
    assert_eq!(names_with_a_diff(&report.json()).len(), 21);
}

#[test]
fn short_failures_all_keep_their_excerpts() {
    let place = course();
    for number in 3..=40 {
        place.case(&format!("secret/{number}"), format!("{number}\n"), "0\n");
    }
    place.write("class/student-01.sh", WRONG);
    let report = grade_class(&place, "p class").json();
    assert_eq!(names_with_a_diff(&report).len(), 40);
}

#[test]
fn a_failure_that_becomes_the_first_is_run_again_for_its_excerpts() {
    let place = failing_course();
    let first = grade_class(&place, "p class -j 1").json();
    let again = grade_class(&place, "p class").says("ran 0 cases").json();
    assert_eq!(again, first);

    place.remove("p/secret/1.in").remove("p/secret/1.out");
    let report = grade_class(&place, "p class").says("ran 1 case;").json();
    assert_eq!(
        names_with_a_diff(&report),
        ["sample/1", "sample/2", "secret/2", "secret/3"]
    );
}

#[test]
fn a_large_classes_overview_shares_out_its_room_for_failures() {
    let place = course();
    for number in 3..=30 {
        place.case(&format!("secret/{number}"), format!("{number}\n"), "0\n");
    }
    for student in 0..250 {
        place.write(&format!("class/student-{student}.sh"), WRONG);
    }
    grade_class(&place, "p class").exits(0);
    let overview = place.read("graded/index.html");
    assert_eq!(overview.matches("And 20 more failed cases.").count(), 250);
}

#[test]
fn no_program_can_spoil_a_large_input_for_the_next() {
    let place = Place::new();
    let input = "0123456789\r\n".repeat(200_000);
    place.case("1", input, "0123456789 2200000\n");
    place.write("gradekit.toml", SHELL);
    for student in 1..=4 {
        let program = format!(
            "echo $(head -n 1 /dev/stdin) $(wc -c < /dev/stdin)
             echo spoilt 1<> /dev/stdin; chmod 0 /dev/stdin; cat > /dev/null; exit 0 # {student}"
        );
        place.write(&format!("class/student-{student}.sh"), program);
    }
    let report = grade_class(&place, "p class -j 1").json();
    assert_eq!(each(&report["results"], "verdict"), "AC AC AC AC");
}
