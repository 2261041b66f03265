//! `[[suite]]`: unit tests as cases.

use std::path::Path;

use crate::support::*;

/// A test tool that needs nothing installed. It calls the hand-in's `answer` for each test, or for
/// those that it is given, and writes its report last, as real tools do.
const TOOL: &str = r#"
. ./solution.sh
xml='<testsuite>'
for name in ${*:-one two three}; do
    answer $name
    case $reply in
        $name) xml="$xml<testcase classname='Words' name='$name'/>" ;;
        skip) xml="$xml<testcase classname='Words' name='$name'><skipped/></testcase>" ;;
        vanish) ;;
        *) xml="$xml<testcase classname='Words' name='$name'><failure message='got $reply'/></testcase>" ;;
    esac
done
echo "$xml</testsuite>" > report.xml
"#;

const REFERENCE: &str = "reference = '../right.sh'\n";
const SUITE: &str = "
[submission]
include = 'staff'
name = 'solution.sh'
[[suite]]
name = 'unit'
run = ['sh', 'tool.sh']
report = 'report.xml'
";
const EACH: &str = "each = ['sh', 'tool.sh', '{test}']\n";

/// A hand-in that is right, except that it does `action` in the test `two`.
fn on_two(action: &str) -> String {
    format!("answer() {{ reply=$1; if [ $1 = two ]; then {action}; fi; }}\n")
}

/// The problem `p` with a reference, and with `more` after the keys of its suite.
fn suite_problem(more: &str) -> Place {
    let place = Place::new();
    place.write("gradekit.toml", SHELL);
    place.write("p/problem.toml", format!("{REFERENCE}{SUITE}{more}"));
    place.write("p/staff/tool.sh", TOOL);
    place.write("right.sh", on_two(":"));
    place
}

#[test]
fn each_test_of_the_reference_is_a_case() {
    let place = suite_problem("");
    let result = place.grade_source("a.sh", on_two("reply=2"));
    assert_eq!(case_names(&result), "unit/one unit/two unit/three");
    assert_eq!(verdicts(&result), "AC WA AC");
    assert_eq!(result["cases"][1]["message"], "got 2");
    place.run("list p").exits(0).says("unit/three");
}

#[test]
fn a_test_that_vanishes_or_is_skipped_has_failed() {
    let place = suite_problem("");
    for action in ["reply=vanish", "reply=skip"] {
        let result = place.grade_source("a.sh", on_two(action));
        assert_eq!(verdicts(&result), "AC WA AC", "{action}");
    }
}

#[test]
fn groups_and_the_case_flag_name_tests_with_or_without_their_class() {
    let place = suite_problem(
        "[[group]]\nname = 'a'\ncases = ['unit/one']\npoints = 3\n\
         [[group]]\nname = 'b'\ncases = ['unit/Words/t*']\npoints = 4\nscoring = 'each'\n",
    );
    assert_eq!(place.grade_source("a.sh", on_two("reply=2"))["score"], 5.0);
    assert_eq!(case_names(&place.grade("a.sh --case unit/two")), "unit/two");
}

#[test]
fn a_group_that_names_no_test_is_pointed_at() {
    let place = suite_problem("[[group]]\nname = 'a'\ncases = ['unit', 'unit/six']\npoints = 3\n");
    let outcome = place.run("run p").exits(2);
    outcome.says("`unit/six` matches no case");
}

#[test]
fn a_crash_or_a_hang_costs_only_its_own_test() {
    let place = suite_problem(&format!("{EACH}time = '0.5s'"));
    for (action, expected) in [
        ("kill -SEGV $$", "AC RE AC"),
        ("while :; do :; done", "AC TLE AC"),
        ("exit 0", "AC WA AC"),
    ] {
        let result = place.grade_source("a.sh", on_two(action));
        assert_eq!(verdicts(&result), expected, "{action}");
    }
}

#[test]
fn a_report_that_is_cut_off_counts_as_far_as_it_goes() {
    let action = r#"echo "$xml<testcase classname='Words' name='two'>" > report.xml; exit 3"#;
    let result = suite_problem("").grade_source("a.sh", on_two(action));
    assert_eq!(verdicts(&result), "AC RE RE");
}

#[test]
fn a_report_that_was_handed_in_never_counts() {
    let place = suite_problem("");
    place.edit("p/problem.toml", "'report.xml'", "'*.xml'");
    let report = "<testcase classname='Words' name='one'/>";
    place.write("a/solution.sh", "exit 1 # report.xml old.xml\n");
    place.write_all(&[("a/report.xml", report), ("a/old.xml", report)]);
    assert_eq!(verdicts(&place.grade("a")), "RE RE RE");
}

#[test]
fn a_list_of_tests_stands_in_for_the_reference() {
    let place = suite_problem("tests = ['Words/one', 'two', 'four']");
    place.edit("p/problem.toml", REFERENCE, "");
    assert_eq!(verdicts(&place.grade("right.sh")), "AC AC WA");
}

#[test]
fn a_suite_needs_a_reference_or_a_list() {
    let place = suite_problem("");
    place.edit("p/problem.toml", REFERENCE, "");
    let outcome = place.run("run p right.sh").exits(2);
    outcome.says("problem.toml:").says("list them in `tests`");
}

#[test]
fn a_wrong_key_is_pointed_at() {
    for (more, message) in [
        ("each = ['sh', 'tool.sh']", "names no test"),
        ("tests = ['one', 'one']", "`one` is here twice"),
        (
            "[[suite]]\nname = 'unit'\nrun = ['a']\nreport = 'a'",
            "two suites",
        ),
        ("[[suite]]\nname = 'b'\nrun = []\nreport = 'a'", "is empty"),
        (
            "[[suite]]\nname = 'b'\nrun = ['a']\nreport = '../a'",
            "not in the working folder",
        ),
    ] {
        let outcome = suite_problem(more).run("run p").exits(2);
        outcome.says("problem.toml:").says(message);
    }
}

#[test]
fn a_suite_that_the_reference_does_not_pass_gives_no_mark() {
    for (more, action, cause) in [
        ("", "reply=2", "fails two in suite unit: got 2"),
        ("", "exit 4", "has no test reported"),
        ("tests = ['four']", ":", "has no test `four`"),
        ("each = ['sh', 'tool.sh', '{class}']", ":", "`each` command"),
    ] {
        let place = suite_problem(more);
        place.write("right.sh", on_two(action));
        let result = place.grade_source("a.sh", on_two(":"));
        assert_our_failure(&result);
        assert_mentions(&result, cause);
        place.run("verify p").exits(1).says(cause);
    }
}

#[test]
fn a_missing_test_tool_gives_no_mark() {
    if !installed(&["python3"]) {
        return;
    }
    for command in ["'python3', '-m', 'no_such_tool'", "'no-such-tool'"] {
        let place = suite_problem("tests = ['one']");
        place.edit("p/problem.toml", REFERENCE, "");
        place.edit("p/problem.toml", "'sh', 'tool.sh'", command);
        assert_our_failure(&place.grade("right.sh"));
    }
}

#[test]
fn students_see_the_messages_only_of_sample_suites() {
    for (more, is_shown) in [("", false), ("sample = true", true)] {
        let place = suite_problem(more);
        place.write("class/student-01.sh", on_two("reply=seven"));
        grade_class(&place, "p class").exits(0);
        let pages = place.snapshot("graded/feedback");
        assert!(!pages.is_empty());
        let shows = |page: &[u8]| String::from_utf8_lossy(page).contains("got seven");
        assert_eq!(pages.iter().any(|(_, page)| shows(page)), is_shown);
    }
}

#[test]
fn a_class_is_graded_again_only_when_the_tests_change() {
    let place = suite_problem("");
    place.write(
        "class/student-01.sh",
        on_two("reply=$(od -An -N8 -tu8 /dev/urandom | tr -d ' ')"),
    );
    let cases = || grade_class(&place, "p class").result()["cases"].take();
    let first = cases();
    assert_eq!(cases(), first);
    place.edit("p/staff/tool.sh", "one two three", "one two three four");
    let changed = cases();
    assert_eq!(each(&changed, "verdict"), "AC WA AC AC");
    assert_ne!(changed[1]["message"], first[1]["message"]);
}

#[test]
fn the_library_knows_the_tests() {
    let place = suite_problem("tests = ['one', 'two']");
    place.edit("p/problem.toml", REFERENCE, "");
    let problem = gradekit::Problem::load(place.path("p")).unwrap();
    let names: Vec<_> = problem.case_names().collect();
    assert_eq!(names, ["unit/one", "unit/two"]);
}

#[test]
fn pytest_keeps_the_other_marks_after_a_crash_and_shows_no_staff_source() {
    if !installed(&["python3", "pytest"]) {
        return;
    }
    let place = Place::new();
    place
        .write("p/problem.toml", PYTEST)
        .write("p/staff/test_calc.py", PYTEST_TESTS);
    place.write("p/calc.py", "def half(n):\n    return n // 2\n");
    let source = "import os\ndef half(n):\n    if n < 0:\n        os.abort()\n    return n / 2\n";
    let result = place.grade_source("mine.py", source);
    assert_eq!(
        case_names(&result),
        "unit/test_even unit/test_odd[7] unit/test_negative"
    );
    assert_eq!(verdicts(&result), "AC WA RE");
    assert_mentions(&result["cases"][1], "assert 3.5 == 3");
    for staff_source in ["rounded_down = ", "def test_odd"] {
        assert!(!result.to_string().contains(staff_source), "{result:#}");
    }
}

#[test]
fn a_message_shows_the_values_that_a_test_compares() {
    if !installed(&["python3", "pytest"]) {
        return;
    }
    let place = Place::new();
    place.write("p/problem.toml", format!("{PYTEST}tests = ['test_pair']"));
    place.edit("p/problem.toml", "reference = \"calc.py\"", "");
    let test = "import calc\ndef test_pair():\n    assert calc.halves(7) == (3, 4)\n";
    place.write("p/staff/test_calc.py", test);
    let result = place.grade_source("mine.py", "def halves(n):\n    return (3, 3)\n");
    assert_mentions(&result["cases"][0]["message"], "assert (3, 3) == (3, 4)");
}

const PYTEST: &str = r#"
reference = "calc.py"

[submission]
include = "staff"
name = "calc.py"

[[suite]]
name = "unit"
run = ["pytest", "test_calc.py", "--junitxml=report.xml"]
each = ["pytest", "{node}", "--junitxml=report.xml"]
report = "report.xml"
"#;

const PYTEST_TESTS: &str = "
import pytest
from calc import half

def test_even():
    assert half(4) == 2

@pytest.mark.parametrize('number', [7])
def test_odd(number):
    rounded_down = number >> 1
    assert half(number) == rounded_down

class TestSigns:
    def test_negative(self):
        assert half(-4) == -2
";

const JUNIT_JAR: &str = "/usr/share/java/junit-platform-console-standalone.jar";

const JUNIT: &str = r#"
reference = "Calc.java"

[submission]
include = "staff"
build = ["sh", "-c", "javac -cp /usr/share/java/junit-jupiter-api.jar -d classes *.java"]

[[suite]]
name = "unit"
run = ["java", "-jar", "/usr/share/java/junit-platform-console-standalone.jar", "-cp", "classes", "--reports-dir", "reports", "-c", "CalcTest"]
each = ["java", "-jar", "/usr/share/java/junit-platform-console-standalone.jar", "-cp", "classes", "--reports-dir", "reports", "-m", "{class}#{function}"]
report = "reports/*.xml"
"#;

const JUNIT_TESTS: &str = "
import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.*;

@TestMethodOrder(MethodOrderer.MethodName.class)
class CalcTest {
    @Test void even() { assertEquals(2, Calc.half(4)); }
    @Test void negative() { assertEquals(-2, Calc.half(-4)); }
    @Test void odd() { assertEquals(3, Calc.half(7)); }
}
";

#[test]
fn junit_keeps_the_other_marks_after_an_exit() {
    if !installed(&["javac"]) || !available(Path::new(JUNIT_JAR).exists(), "JUnit 5") {
        return;
    }
    let class = |body| format!("class Calc {{ static int half(int n) {{ {body} }} }}");
    let place = Place::new();
    place
        .write("p/problem.toml", JUNIT)
        .write("p/staff/CalcTest.java", JUNIT_TESTS);
    place.write("p/Calc.java", class("return n / 2;"));
    let source = class("if (n < 0) System.exit(1); return (n + 1) / 2;");
    let result = place.grade_source("Calc.java", source);
    assert_eq!(verdicts(&result), "AC RE WA", "{result:#}");
    assert_eq!(
        case_names(&result),
        "unit/even() unit/negative() unit/odd()"
    );
    assert_mentions(&result["cases"][2], "expected: <3> but was: <4>");
}

/// It has a list and no reference, as Catch2 is slow to compile.
const CATCH2: &str = r#"
[submission]
include = "staff"
name = "calc.cpp"
build = ["g++", "-o", "tests", "tests.cpp", "calc.cpp"]

[[suite]]
name = "unit"
run = ["./tests", "-r", "junit", "-o", "report.xml"]
each = ["./tests", "-r", "junit", "-o", "report.xml", "{function}"]
report = "report.xml"
tests = ["a negative number", "rounding/even", "rounding/odd"]
"#;

const CATCH2_TESTS: &str = r#"
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
int half(int n);
TEST_CASE("a negative number") { REQUIRE(half(-4) == -2); }
TEST_CASE("rounding") {
    SECTION("even") { REQUIRE(half(4) == 2); }
    SECTION("odd") { REQUIRE(half(7) == 3); }
}
"#;

#[test]
fn catch2_keeps_the_other_marks_after_a_crash() {
    let header = Path::new("/usr/include/catch2/catch.hpp");
    if !installed(&["g++"]) || !available(header.exists(), "Catch2") {
        return;
    }
    let place = Place::new();
    place
        .write("p/problem.toml", CATCH2)
        .write("p/staff/tests.cpp", CATCH2_TESTS);
    let source = "int half(int n) { return n < 0 ? *(volatile int *)0 : (n + 1) / 2; }";
    let result = place.grade_source("mine.cpp", source);
    assert_eq!(verdicts(&result), "RE AC WA", "{result:#}");
    assert_mentions(&result["cases"][2], "4 == 3");
    assert!(!result.to_string().contains("half(7)"), "{result:#}");
}

#[test]
fn a_memory_rule_with_only_suite_tests_is_refused() {
    let place = suite_problem("[[rule]]\nname = 'leaks'\nmemory = true\npenalty = '10%'\n");
    place
        .run("run p right.sh")
        .exits(2)
        .says("no case to check memory on");
}
