//! Folders as editors leave them, and finding the program in one.

use super::{JAVA_SUM, PYTHON_SUM, sum_place};
use crate::support::*;

fn c_project() -> Place {
    let main = c_main("scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", add(a, b));");
    let place = sum_place();
    place.write_all(&[
        ("c/src/main.c", &format!("#include \"add.h\"\n{main}")),
        (
            "c/src/add.c",
            "long add(long a, long b) { return a + b; } // int main() {}",
        ),
        ("c/include/add.h", "long add(long, long);"),
        ("c/cmake-build-debug/CMakeFiles/id.c", "int main() {}"),
        ("c/tests/check.c", "int main() {}"),
        ("c/.vscode/settings.json", "{}"),
    ]);
    place
}

#[test]
fn a_c_project_is_built_without_its_litter() {
    if !installed(&["gcc"]) {
        return;
    }
    assert_verdict(&c_project().grade("c"), "AC");
}

#[test]
fn two_c_files_with_a_main_are_not_guessed_between() {
    let place = c_project();
    place.write("c/src/old.c", c_main(""));
    place.run("run p c").exits(2).says("src/main.c, src/old.c");
}

/// A project with a draft that does not compile, which includes `add.h` as `Add.h`.
fn untidy_c_project() -> Place {
    let main = c_main("scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", plus(a, b));");
    let place = sum_place();
    place.write_all(&[
        ("c/main.c", &format!("#include \"Add.h\"\n{main}")),
        ("c/add.h", "long plus(long, long);"),
        ("c/add.c", "long plus(long a, long b) { return a + b; }"),
        ("c/draft.c", "int broken("),
    ]);
    place
}

#[test]
fn a_broken_draft_or_a_header_in_other_letter_case_does_not_sink_a_project() {
    assert_verdict(&untidy_c_project().grade("c"), "AC");
}

#[test]
fn an_error_in_a_file_that_the_project_needs_is_shown() {
    let place = untidy_c_project();
    place.write("c/add.c", "long plus(");
    assert_mentions(&place.grade("c")["message"], "add.c:1");
}

#[test]
fn a_java_project_is_built_without_its_litter() {
    if !installed(&["javac"]) {
        return;
    }
    let app = "package app; import lib.Adder; \
               public class App { public static void main(String[] x) { Adder.add(); } }";
    let adder = format!(
        "package lib; public class Adder {{ public static void add() {{ {JAVA_SUM} }} \
         public static void main(String[] x) {{}} }}"
    );
    let place = sum_place();
    place.write_all(&[
        ("java/src/app/App.java", app),
        ("java/src/lib/Adder.java", &adder),
        ("java/src/module-info.java", "module app {}"),
        (
            "java/src/test/AppTest.java",
            "import org.junit.Test; class AppTest {}",
        ),
    ]);
    assert_verdict(&place.grade("java"), "AC");
}

#[test]
fn a_python_project_is_run_without_its_litter() {
    if !installed(&["python3"]) {
        return;
    }
    let place = sum_place();
    place.write_all(&[
        ("py/solve.py", "import helper\nhelper.main()"),
        ("py/helper.py", &format!("def main():\n  {PYTHON_SUM}")),
        ("py/venv/lib/site.py", "print(1)"),
    ]);
    assert_verdict(&place.grade("py"), "AC");
}

fn python_project_with_a_test() -> Place {
    let solution = format!("def f(): pass\nif __name__ == '__main__': {PYTHON_SUM}");
    let place = sum_place();
    place.write_all(&[
        ("py/solution.py", &solution),
        ("py/test.py", "from solution import f\nprint('ok')"),
        ("py/env/Scripts/activate_this.py", "import os"),
    ]);
    place
}

#[test]
fn a_script_that_tests_the_solution_is_not_taken_for_it() {
    if !installed(&["python3"]) {
        return;
    }
    assert_verdict(&python_project_with_a_test().grade("py"), "AC");
}

#[test]
fn two_scripts_that_could_each_be_the_solution_are_not_guessed_between() {
    if !installed(&["python3"]) {
        return;
    }
    let place = python_project_with_a_test();
    place.write("py/brute.py", "import solution\nprint(1)");
    place.run("run p py").exits(2).says("brute.py, solution.py");
}

#[test]
fn c_and_cpp_are_each_compiled_as_what_they_are() {
    if !installed(&["g++"]) {
        return;
    }
    let body = "scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", add(a, b));";
    let place = sum_place();
    place.write_all(&[
        (
            "c/main.c",
            &format!("long add(long, long); int new;\n{}", c_main(body)),
        ),
        (
            "c/add.cpp",
            "extern \"C\" long add(long a, long b) { return long{a} + b; }",
        ),
        (
            "cpp/main.cpp",
            &format!("extern \"C\" long add(long, long);\n{}", c_main(body)),
        ),
        (
            "cpp/add.c",
            "long add(long new, long b) { return new + b; }",
        ),
    ]);
    assert_verdict(&place.grade("c"), "AC");
    assert_verdict(&place.grade("cpp"), "AC");
}

#[test]
fn a_cargo_binary_uses_its_packages_library() {
    if !installed(&["rustc"]) {
        return;
    }
    let main = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap(); \
                println!(\"{}\", my_sum::sum(&text)); }";
    let place = sum_place();
    place.write_all(&[
        ("rs/Cargo.toml", "[package]\nname = \"my-sum\""),
        ("rs/src/main.rs", main),
        ("rs/src/lib.rs", "mod words; pub fn sum(text: &str) -> i64 { crate::words::numbers(text).iter().sum() }"),
        ("rs/src/words.rs", "pub fn numbers(text: &str) -> Vec<i64> { text.split_whitespace().map(|it| it.parse().unwrap()).collect() }"),
    ]);
    assert_verdict(&place.grade("rs"), "AC");
}

#[test]
fn a_go_program_imports_the_packages_of_its_module() {
    if !installed(&["go"]) {
        return;
    }
    let main = "package main\nimport (\n\"fmt\"\n\"example.com/sum/internal/calc\"\n)\n\
                func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(calc.Add(a, b)) }";
    let place = sum_place();
    place.write_all(&[
        ("go/go.mod", "module example.com/sum\n\ngo 1.99\n"),
        ("go/cmd/sum/main.go", main),
        ("go/internal/calc/add.go", "package calc\nimport \"example.com/sum/base\"\nfunc Add(a, b int) int { return base.Zero + a + b }"),
        ("go/base/base.go", "package base\nconst Zero = 0"),
    ]);
    assert_verdict(&place.grade("go"), "AC");
}
