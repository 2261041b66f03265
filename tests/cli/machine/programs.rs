//! Programs that depend on more of their surroundings than their input.

use super::*;

const MANAGER: &str = "import multiprocessing
def add(a, b, sums):
    sums.append(a + b)
if __name__ == '__main__':
    multiprocessing.set_start_method('forkserver')
    with multiprocessing.Manager() as manager:
        sums = manager.list()
        worker = multiprocessing.Process(target=add, args=(*map(int, input().split()), sums))
        worker.start()
        worker.join()
        print(sums[0])
";

#[test]
fn pythons_processes_work_at_full_and_cost_no_mark_at_partial() {
    if !isolates() || !installed(&["python3"]) {
        return;
    }
    let place = Place::new();
    place.case("1", "1 2\n", "3\n").write("a.py", MANAGER);
    assert_verdict(&place.grade("a.py"), "AC");
    let result = place.grade("a.py --isolation partial");
    assert_our_failure(&result);
    assert_mentions(&result, "`partial` isolation");
}

#[test]
fn addresses_are_the_same_on_every_run() {
    if !isolates() || !installed(&["gcc"]) {
        return;
    }
    let place = Place::new();
    let source = "#include <stdio.h>\n#include <stdlib.h>\n\
                  int main(void) { int local; printf(\"%p %p\\n\", &local, malloc(1)); }";
    place.sum_problem().write("a.c", source);
    let [first, second] = [(); 2].map(|()| place.grade("a.c"));
    assert_mentions(&first["cases"][0]["detail"], "0x");
    assert_eq!(first["cases"][0]["detail"], second["cases"][0]["detail"]);
    assert_lacks(&first.to_string(), "unstable");
}

#[test]
fn unseeded_randomness_is_flagged_also_when_the_result_is_recalled() {
    let place = course();
    place
        .write(
            "hand-ins/student-01.sh",
            script("od -An -N8 -tu8 /dev/urandom"),
        )
        .write("hand-ins/student-02.sh", WRONG);
    for _ in 0..2 {
        let report = grade_class(&place, "p hand-ins").json();
        assert_mentions(&report["results"][0]["notes"], "unstable");
        assert_lacks(&report["results"][1].to_string(), "unstable");
    }
}

#[test]
fn standard_input_can_be_opened_from_the_working_folder() {
    if !installed(&["node"]) {
        return;
    }
    let source = "const [a, b] = require('fs').readFileSync('./dev/stdin', 'utf8').split(' ');\n\
                  console.log(Number(a) + Number(b));";
    assert_verdict(
        &Place::new().sum_problem().grade_source("a.js", source),
        "AC",
    );
}
