use std::fs::File;

use rustix::process::Signal;

use crate::support::*;

#[test]
fn each_save_grades_again_with_the_last_failures_first_and_outdated_runs_dropped() {
    let place = Place::new();
    let log = place.path("ran.log");
    let logging = |rest: &str| script(&format!("read n; echo $n >> {}; {rest}", log.display()));
    place
        .echo_problem()
        .write("work/a.sh", logging("echo ${n%00}"))
        .write("ran.log", "");
    let mut command =
        place.command("run p work/a.sh --watch -q -j 1 --isolation none --time-limit 60s");
    let mut watcher = command
        .stdout(File::create(place.path("report.log")).unwrap())
        .spawn()
        .unwrap();
    let rounds = |count: usize| {
        wait_until("a round has ended", || {
            place.read("report.log").matches("watching").count() == count
        })
    };
    rounds(1);

    place
        .write("ran.log", "")
        .write("work/.a.sh.new", logging("sleep 50"));
    std::fs::rename(place.path("work/.a.sh.new"), place.path("work/a.sh")).unwrap();
    wait_until("the last failure runs first", || {
        place.read("ran.log") == "300\n"
    });
    place.write("work/a.sh", logging("echo $n"));
    rounds(2);

    send(&watcher, Signal::INT);
    assert_eq!(watcher.wait().unwrap().code(), Some(130));
    let summaries = Vec::from_iter(
        place
            .read("report.log")
            .lines()
            .filter_map(|line| Some(line.split_once(" passed")?.0.to_owned())),
    );
    assert_eq!(summaries, ["WA  2/3", "AC  3/3"]);
}

#[test]
fn a_header_in_another_folder_and_the_course_settings_are_watched_too() {
    let place = Place::new();
    place
        .case("1", "\n", "yes\n")
        .write("gradekit.toml", "")
        .write("work/include/word.h", "#define WORD \"no\"");
    place.write(
        "work/a.c",
        format!("#include \"include/word.h\"\n{}", c_main("puts(WORD);")),
    );
    let log = File::create(place.path("report.log")).unwrap();
    let mut watcher = place
        .command("run p work/a.c --watch -q")
        .stdout(log)
        .spawn()
        .unwrap();
    let shows = |text: &str| wait_until(text, || place.read("report.log").contains(text));
    shows("watching");
    place.write("gradekit.toml", "points = 7");
    shows("score 0/7");
    place.write("work/include/word.h", "#define WORD \"yes\"");
    shows("score 7/7");
    send(&watcher, Signal::INT);
    watcher.wait().unwrap();
}
