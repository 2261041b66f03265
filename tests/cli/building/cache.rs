//! The compile cache.

use std::fs::{self, File};
use std::process::Stdio;

use super::{stamped_place, write_stamping_compiler};
use crate::support::*;

/// Grades `a.c`, and returns the stamp of the compilation that ran.
fn stamp(place: &Place, flags: &str) -> String {
    let result = place.grade(&format!("a.c {flags}"));
    let stderr = &result["cases"][0]["detail"]["stderr"];
    stderr.as_str().expect("the stamp is kept").to_owned()
}

#[track_caller]
fn assert_compiled_again_after(change: impl Fn(&Place)) {
    let place = stamped_place();
    let first = stamp(&place, "");
    change(&place);
    assert_ne!(stamp(&place, ""), first);
}

#[test]
fn an_unchanged_program_is_compiled_once() {
    let place = stamped_place();
    let first = stamp(&place, "");
    assert_eq!(stamp(&place, ""), first);
}

#[test]
fn no_cache_compiles_again() {
    let place = stamped_place();
    let first = stamp(&place, "");
    assert_ne!(stamp(&place, "--no-cache"), first);
}

#[test]
fn a_changed_source_of_the_same_size_and_date_is_compiled_again() {
    assert_compiled_again_after(|place| {
        let modified = place.path("a.c").metadata().unwrap().modified().unwrap();
        place.edit("a.c", "%d", "%i");
        let source = File::open(place.path("a.c")).unwrap();
        source.set_modified(modified).unwrap();
    });
}

#[test]
fn a_changed_header_compiles_again() {
    assert_compiled_again_after(|place| {
        place.write("number.h", "#define NUMBER 2");
    });
}

#[test]
fn changed_flags_compile_again() {
    assert_compiled_again_after(|place| {
        place.edit("gradekit.toml", "'-o'", "'-O1', '-o'");
    });
}

#[test]
fn a_changed_compiler_compiles_again() {
    assert_compiled_again_after(|place| write_stamping_compiler(place, "-w"));
}

#[test]
fn cleaning_removes_our_entries_and_nothing_else() {
    assert_compiled_again_after(|place| {
        place.write(".cache/not-ours", "");
        place.run("cache clean").exits(0).says("freed");
        assert_eq!(place.snapshot(".cache").len(), 1);
    });
}

#[test]
fn concurrent_runs_share_the_cache() {
    let place = stamped_place();
    let mut runs = Vec::new();
    for _ in 0..6 {
        let mut command = place.command("run p a.c");
        runs.push(command.stdout(Stdio::null()).spawn().unwrap());
    }
    for mut run in runs {
        assert_eq!(run.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn a_damaged_entry_changes_no_verdict() {
    let place = stamped_place();
    place.run("run p a.c").exits(1);
    let mut executables = place.snapshot(".cache");
    executables.retain(|(_, content)| content.starts_with(b"\x7fELF"));
    assert!(!executables.is_empty(), "the program is in the cache");
    for (name, content) in executables {
        place.write(&format!(".cache/{name}"), &content[..100]);
    }
    assert_verdict(&place.grade("a.c"), "WA");
}

#[test]
fn the_cache_stays_within_its_size() {
    let place = stamped_place();
    place.run("run p a.c").exits(1);
    for number in 3..9 {
        place.write("number.h", format!("#define NUMBER {number}"));
        place
            .run_with_variables("run p a.c", &[("GRADEKIT_CACHE_SIZE", "100KB")])
            .exits(1);
    }
    let files = place.snapshot(".cache");
    let size: usize = files.iter().map(|(_, content)| content.len()).sum();
    assert!((1..100 << 10).contains(&size), "{size} bytes");
}

#[test]
fn a_read_only_cache_is_only_slower() {
    let place = Place::as_ordinary_user();
    fs::create_dir(place.path(".cache")).unwrap();
    place.set_mode(".cache", 0o555);
    place.copy_in("problems/2178/submissions/accepted", "mine");
    place.run("run 2178 mine/bfs.c").exits(0);
}
