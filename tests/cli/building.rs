//! Toolchains, the compilers' sandbox and the compile cache.

use std::fs::File;
use std::process::Stdio;

use serde_json::Value;

use crate::support::*;

/// Prints the macro NUMBER, and then when it was compiled.
const STAMPED: &str = "#include <stdio.h>\n#include \"number.h\"\nint main() { printf(\"%d\\n\", NUMBER); fputs(STAMP, stderr); }";

/// A compiler that gives each compilation a stamp of its own.
fn stamping_compiler(place: &Place, extra: &str) {
    place.write(
        "tools/gcc",
        script(
            &format!("exec gcc -DSTAMP=\\\"$(od -An -N8 -tx8 /dev/urandom | tr -d ' ')\\\" {extra} \"$@\"")
                .replace("exec gcc", "exec /usr/bin/gcc"),
        ),
    );
    place.set_mode("tools/gcc", 0o755);
}

fn stamp(place: &Place, flags: &str) -> Value {
    let stamp = place.grade(&format!("a.c {flags}"))["cases"][0]["detail"]["stderr"].take();
    assert!(stamp.is_string());
    stamp
}

fn stamped_place() -> Place {
    let place = Place::new();
    place
        .case("1", "\n", "0\n")
        .write("a.c", STAMPED)
        .write("number.h", "#define NUMBER 1");
    place.write(
        "gradekit.toml",
        "[language.c]\ncompile = ['tools/gcc', '-o', '{binary}', '{sources}']",
    );
    stamping_compiler(&place, "");
    place
}

#[test]
fn a_program_is_compiled_again_exactly_when_something_changed() {
    let place = stamped_place();
    let mut stamps = vec![stamp(&place, "")];
    assert_eq!(stamp(&place, ""), stamps[0]);
    let mut assert_fresh = |flags: &str| {
        let fresh = stamp(&place, flags);
        assert!(!stamps.contains(&fresh));
        stamps.push(fresh);
    };
    assert_fresh("--no-cache");
    let modified = place.path("a.c").metadata().unwrap().modified().unwrap();
    place.write("a.c", STAMPED.replace("%d", "%i"));
    File::open(place.path("a.c"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    assert_fresh("");
    place.write("number.h", "#define NUMBER 2");
    assert_fresh("");
    place.write(
        "gradekit.toml",
        place.read("gradekit.toml").replace("'-o'", "'-O1', '-o'"),
    );
    assert_fresh("");
    stamping_compiler(&place, "-w");
    assert_fresh("");
    place
        .write(".cache/not-ours", "")
        .run("cache clean")
        .exits(0)
        .says("freed");
    assert_eq!(place.snapshot(".cache").len(), 1);
    assert_fresh("");
}

#[test]
fn the_cache_survives_concurrent_runs_and_damage_and_stays_bounded() {
    let place = stamped_place();
    let runs = Vec::from_iter((0..6).map(|_| {
        place
            .command("run p a.c")
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    }));
    runs.into_iter()
        .for_each(|mut run| assert_eq!(run.wait().unwrap().code(), Some(1)));
    for (name, content) in place
        .snapshot(".cache")
        .into_iter()
        .filter(|(_, content)| content.starts_with(b"\x7fELF"))
    {
        place.write(&format!(".cache/{name}"), &content[..100]);
    }
    assert_verdict(&place.grade("a.c"), "WA");
    for number in 3..9 {
        Outcome::of(
            place
                .write("number.h", format!("#define NUMBER {number}"))
                .command("run p a.c")
                .env("GRADEKIT_CACHE_SIZE", "100KB"),
        )
        .exits(1);
    }
    assert!(
        (1..100 << 10).contains(
            &place
                .snapshot(".cache")
                .iter()
                .map(|file| file.1.len())
                .sum::<usize>()
        )
    );
}

#[test]
fn a_read_only_cache_is_only_slower() {
    let place = Place::as_ordinary_user();
    std::fs::create_dir(place.path(".cache")).unwrap();
    place
        .copy_in("problems/2178/submissions/accepted", "mine")
        .set_mode(".cache", 0o555)
        .run("run 2178 mine/bfs.c")
        .exits(0);
}

#[test]
fn a_missing_or_broken_toolchain_costs_no_marks() {
    let place = stamped_place();
    place.write("a.java", "class A {}");
    let missing = Outcome::of(
        place
            .command("run p a.java --json -")
            .env("PATH", "/nowhere"),
    )
    .exits(3)
    .says("`javac`")
    .says("install a JDK");
    stamping_compiler(&place, "-lno-such-library");
    let broken = place
        .run("run p a.c --json -")
        .exits(3)
        .says("cannot compile even a trivial program");
    place.write(
        "gradekit.toml",
        "[language.odd]\nextensions = ['odd']\nrun = ['false']\nprobe = 'x'",
    );
    let cannot_run = place
        .write("a.odd", "x")
        .run("run p a.odd --json -")
        .exits(3)
        .says("cannot run even a trivial program");
    for result in [missing, broken, cannot_run].map(|outcome| outcome.result()) {
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&"JE".into(), &Value::Null)
        );
    }
}

#[test]
fn compilers_cannot_read_answers_and_have_limits() {
    if !isolates() {
        return;
    }
    let place = Place::new();
    let cheat = c_main(&format!(
        "printf(\"%d\",\n#include \"{}\"\n);",
        place.case("1", "\n", "77\n").path("p/1.out").display()
    ));
    assert_verdict(
        &place
            .write("cheat.c", cheat)
            .grade("cheat.c --isolation none"),
        "AC",
    );
    for level in ["auto", "partial"] {
        assert_verdict(&place.grade(&format!("cheat.c --isolation {level}")), "CE");
    }
    assert_verdict(
        &place.grade_source(
            "p/beside.c",
            c_main("printf(\"%d\",\n#include \"1.out\"\n);"),
        ),
        "CE",
    );
    place.write(
        "gradekit.toml",
        "[language.c]\nmemory_factor = 0.2\ncompile = ['prlimit', '--as=900000000', 'gcc', '{sources}']",
    );
    let result = place.grade_source("zero.c", "#include \"/dev/zero\"");
    assert_verdict(&result, "CE");
    assert_mentions(&result["message"], "more than 200 MB of memory");
}

#[test]
fn a_toolchain_behind_a_shim_in_the_home_folder_is_shown_without_the_rest() {
    if !isolates() {
        return;
    }
    let place = Place::new();
    let real = place.path("home/.manager/versions/1/bin/node");
    let runtime = format!(
        "case $1 in -p) echo {};; --check) ;; *) cat {};; esac",
        real.display(),
        real.with_file_name("../lib/answer").display()
    );
    place.write_all(&[
        (
            "home/.manager/shims/node",
            &script(&format!(
                "echo asked >> {}; exec {} \"$@\"",
                place.path("log").display(),
                real.display()
            )),
        ),
        (
            "home/.manager/versions/1/bin/node",
            &script(&format!(
                "{runtime}; cat {} 2> /dev/null; true",
                place.path("home/.manager/token").display()
            )),
        ),
        ("home/.manager/versions/1/lib/answer", "3\n"),
        ("home/.manager/token", ""),
    ]);
    place
        .set_mode("home/.manager/shims/node", 0o755)
        .set_mode("home/.manager/versions/1/bin/node", 0o755)
        .case("1", "\n", "3\n")
        .write("a.js", "x");
    let path = format!(
        "{}:/usr/bin:/bin",
        place.path("home/.manager/shims").display()
    );
    let run = |level: &str| {
        Outcome::of(
            place
                .command(&format!("run p a.js --isolation {level}"))
                .env("HOME", place.path("home"))
                .env("PATH", &path),
        )
    };
    run("none").exits(0);
    place.write("home/.manager/token", "secret\n");
    run("none").exits(1);
    run("partial").exits(0);
    run("auto").exits(0);
    assert_eq!(place.read("log"), "asked\n");
}

#[test]
fn doctor_lists_the_toolchains() {
    let outcome = Place::new()
        .run("doctor")
        .exits(0)
        .says("isolation")
        .says("kotlin");
    assert!(
        regex_lite::Regex::new(r"(?m)^c +\d+\.\d+")
            .unwrap()
            .is_match(&outcome.stdout),
        "{}",
        outcome.stdout
    );
}

#[test]
fn programs_compiled_together_get_the_verdicts_that_they_get_alone() {
    if !installed(&["javac", "g++"]) || !isolates() {
        return;
    }
    let java = |body: &str, rest: &str| {
        format!(
            "public class Main {{ public static void main(String[] x) {{ System.out.println({body}); }} }} {rest}"
        )
    };
    let cpp = |before: &str, body: &str| {
        format!("{before}#include <bits/stdc++.h>\nint main() {{ std::cout << {body}; }}")
    };
    let place = Place::new();
    place.case("1", "\n", "3\n").write_all(&[
        (
            "class/1.java",
            &java("Helper.three", "class Helper { static int three = 3; }"),
        ),
        ("class/2.java", &java("Helper.three", "")),
        ("class/3.java", &format!("package a.b; {}", java("4", ""))),
        ("class/4.java", &java("\"셋\".length() * 3", "")),
        ("class/5.cpp", &cpp("", "3")),
        ("class/6.cpp", &cpp("// four\n", "4")),
        ("class/7.cpp", &cpp("", "std::string(3, 'x').size()")),
        (
            "class/8.cpp",
            &cpp("#define NDEBUG\n", "(assert(false), 3)"),
        ),
        ("class/9.cpp", "int main() { std::cout << 3; }"),
    ]);
    let report = place
        .run("class p class --out graded --json -")
        .exits(0)
        .json();
    assert_eq!(
        each(&report["results"], "verdict"),
        "AC CE WA AC AC WA AC AC CE"
    );
    assert!(
        place
            .snapshot(".cache")
            .iter()
            .any(|(_, content)| content.starts_with(b"gpch")),
        "the header was precompiled"
    );
}
