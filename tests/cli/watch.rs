use std::fs::File;

use rustix::process::Signal;

use crate::support::*;

#[test]
fn each_save_grades_again_with_the_last_failures_first_and_outdated_runs_dropped() {
    let place = Place::new();
    let log = place.path("ran.log");
    let logging = |rest: &str| script(&format!("read n; echo $n >> {}; {rest}", log.display()));
    place.echo_problem().write("work/a.sh", logging("echo ${n%00}")).write("ran.log", "");
    let mut command = place.command("run p work/a.sh --watch -q -j 1 --isolation none --time-limit 60s");
    let mut watcher = command.stdout(File::create(place.path("report.log")).unwrap()).spawn().unwrap();
    let rounds = |count: usize| {
        wait_until("a round has ended", || place.read("report.log").matches("watching").count() == count)
    };
    rounds(1);

    place.write("ran.log", "").write("work/.a.sh.new", logging("sleep 50"));
    std::fs::rename(place.path("work/.a.sh.new"), place.path("work/a.sh")).unwrap();
    wait_until("the last failure runs first", || place.read("ran.log") == "300\n");
    place.write("work/a.sh", logging("echo $n"));
    rounds(2);

    send(&watcher, Signal::INT);
    assert_eq!(watcher.wait().unwrap().code(), Some(130));
    let summaries = Vec::from_iter(
        place.read("report.log").lines().filter_map(|line| Some(line.split_once(" passed")?.0.to_owned())),
    );
    assert_eq!(summaries, ["WA  2/3", "AC  3/3"]);
}
