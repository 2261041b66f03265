//! What the cache and the journal take for granted.

use crate::support::*;

/// Overwrites each file of the cache that `is_chosen` by its content with as many zeros.
#[track_caller]
fn wipe_cached(place: &Place, is_chosen: impl Fn(&[u8]) -> bool) {
    let mut files = place.snapshot(".cache");
    files.retain(|(_, content)| is_chosen(content));
    assert!(!files.is_empty(), "the cache has such a file");
    for (name, content) in files {
        place.write(&format!(".cache/{name}"), vec![0; content.len()]);
    }
}

#[test]
fn a_cached_program_of_zeros_is_compiled_again() {
    let place = Place::new();
    let sum = c_main("scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a + b);");
    assert_verdict(&place.sum_problem().grade_source("a.c", sum), "AC");
    wipe_cached(&place, |content| content.starts_with(b"\x7fELF"));
    assert_verdict(&place.grade("a.c"), "AC");
}

#[test]
fn a_cached_answer_of_zeros_is_unpacked_again() {
    let place = Place::new();
    place
        .write("p.zip", zip([("1.in", "1\n"), ("1.out", "answer\n")]))
        .write("right.sh", script("echo answer"));
    place.run("run p.zip right.sh").exits(0);
    wipe_cached(&place, |content| content == b"answer\n");
    place.run("run p.zip right.sh").exits(0);
}

/// Grades `class` with the programs in `bin` first on `PATH`.
fn grade_class_with(place: &Place, bin: &str) -> Outcome {
    let path = format!("{}:/usr/bin:/bin", place.path(bin).display());
    let arguments = format!("class p class {} --json -", class_flags("graded"));
    place.run_with_variables(&arguments, &[("PATH", &path)])
}

/// The one student fails with `verdict`, is not run twice for nothing, and passes after `install`.
#[track_caller]
fn assert_graded_again(place: &Place, bin: &str, verdict: &str, install: impl FnOnce()) {
    place.case("1", "\n", "3\n");
    assert_verdict(&grade_class_with(place, bin).result(), verdict);
    grade_class_with(place, bin).says("ran 0 cases");
    install();
    assert_verdict(&grade_class_with(place, bin).result(), "AC");
}

/// Makes the virtual environment `env`, and returns the folder of its packages.
fn make_virtual_environment(place: &Place) -> String {
    Outcome::of(&mut place.program("python3".as_ref(), "-m venv --without-pip env")).exits(0);
    let question = "-c 'import site; print(site.getsitepackages()[0], end=\"\")'";
    Outcome::of(&mut place.program(&place.path("env/bin/python3"), question)).stdout
}

#[test]
fn a_module_that_is_installed_later_makes_a_class_run_again() {
    if !installed(&["python3"]) {
        return;
    }
    let place = Place::new();
    let packages = make_virtual_environment(&place);
    place.write("class/student-01.py", "import course\nprint(course.three)");
    assert_graded_again(&place, "env/bin", "RE", || {
        place.write(&format!("{packages}/course.py"), "three = 3");
    });
}

#[test]
fn so_does_one_in_a_folder_that_the_environment_names() {
    if !installed(&["python3"]) {
        return;
    }
    let place = Place::new();
    make_virtual_environment(&place);
    let folder = place.path("env/lib/course").display().to_string();
    let settings = format!("[language.python]\nenv = {{ PYTHONPATH = '{folder}' }}");
    place
        .write("gradekit.toml", settings)
        .write("class/student-01.py", "import course\nprint(course.three)");
    assert_graded_again(&place, "env/bin", "RE", || {
        place.write("env/lib/course/course.py", "three = 3");
    });
}

#[test]
fn a_compile_error_is_not_kept_once_the_header_is_installed() {
    let place = Place::new();
    let include = place.path("kit/include").display().to_string();
    place
        .write_executable(
            "kit/bin/gcc",
            &format!("exec /usr/bin/gcc -I{include} \"$@\""),
        )
        .write("kit/include/other.h", "")
        .write(
            "class/student-01.c",
            format!("#include <course.h>\n{}", c_main("puts(THREE);")),
        );
    assert_graded_again(&place, "kit/bin", "CE", || {
        place.write("kit/include/course.h", "#define THREE \"3\"");
    });
}
