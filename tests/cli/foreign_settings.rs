//! The settings of a known judge are never passed over.

use crate::support::*;

fn pair_beside(file: &str, content: &str) -> Place {
    let place = Place::new();
    place.write_all(&[("p/1.in", "1\n"), ("p/1.out", "1\n")]);
    place.write(&format!("p/{file}"), content);
    place
}

#[test]
fn they_are_refused_by_name_until_a_problem_toml_takes_their_place() {
    for (judge, file, content) in [
        (
            "UOJ",
            "problem.conf",
            "use_builtin_judger on\r\nn_tests 1\r\n",
        ),
        ("Hydro", "config.yaml", "\u{feff}time: 1s\n"),
        ("Hydro", "testdata/config.yaml", "checker_type: testlib\n"),
        ("SYZOJ", "data.yml", "subtasks:\n- score: 100\n"),
        ("Luogu", "config.yml", "1.in:\n  timeLimit: 1000\n"),
        ("sinol", "config.yml", "sinol_task_id: abc\n"),
        ("TPS", "problem.json", r#"{"name": "p", "type": "Batch"}"#),
        ("QDUOJ", "problem.json", r#"{"test_case_score": []}"#),
        ("ejudge", "problem.cfg", "[problem]\nshort_name = \"A\"\n"),
        ("task-maker", "gen/cases.gen", ": SUBTASK 100\n"),
        ("task-maker", "task.toml", "time_limit = 1.0\n"),
        ("Terry", "task.yaml", "name: p\nmax_score: 50\n"),
        ("Pisek", "config", "[task]\nversion=v3\n"),
        ("Rime", "PROBLEM", "problem(\n  time_limit=1.0)\n"),
    ] {
        let place = pair_beside(file, content);
        let refused = place.run("run p -- cat").exits(2);
        refused.says(judge).says(file).says("problem.toml");
        place.write("p/problem.toml", "");
        place.run("list p").exits(0).says("1 case");
    }
}

#[test]
fn another_file_of_such_a_name_changes_nothing() {
    for (file, content) in [
        ("config.yaml", "theme: dark\ntime: morning\n"),
        ("config.yml", "time_limit: 5\n"),
        ("problem.json", r#"{"title": "Echo", "type": "homework"}"#),
        ("task.yaml", "name: build\ntimeout: 5\n"),
        ("init.yml", "packages: [gcc]\n"),
        ("notes/task.yaml", "name: build\n"),
    ] {
        pair_beside(file, content)
            .run("list p")
            .exits(0)
            .says("1 case, pairs");
    }
}

#[test]
fn a_folder_of_such_problems_is_not_taken_for_one_problem() {
    let place = pair_beside("a/problem.conf", "n_tests 1\n");
    place.run("list p").exits(2).says("UOJ");
}
