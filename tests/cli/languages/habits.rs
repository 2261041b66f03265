//! C#, Ruby and TypeScript as people write them: in several files, deeply recursive, or mistyped.

use serde_json::Value;

use super::{PYTHON_SUM, sum_place};
use crate::support::*;

fn grade_folder(files: &[(&str, &str)]) -> Value {
    sum_place().write_all(files).grade("s")
}

fn assert_syntax_error(name: &str, source: &str, place_of_error: &str) {
    let result = sum_place().grade_source(name, source);
    assert_verdict(&result, "CE");
    assert_mentions(&result, place_of_error);
}

#[test]
fn a_csharp_project_is_built_without_its_generated_files() {
    if !installed(&["mcs", "mono"]) {
        return;
    }
    let program = "using System; using System.Numerics; class Program { static void Main() { \
                   var words = Console.ReadLine().Split(); \
                   Console.WriteLine(Adder.Add(BigInteger.Parse(words[0]), BigInteger.Parse(words[1]))); } }";
    let adder = "using System.Numerics; \
                 static class Adder { public static BigInteger Add(BigInteger a, BigInteger b) => a + b; }";
    let result = grade_folder(&[
        ("s/Program.cs", program),
        ("s/Adder.cs", adder),
        ("s/obj/Debug/Usings.g.cs", "global using global::System;"),
    ]);
    assert_verdict(&result, "AC");
}

#[test]
fn ruby_finds_its_files_by_each_kind_of_require() {
    if !installed(&["ruby"]) {
        return;
    }
    let program = "require_relative 'lib/read'\nrequire './add'\nrequire 'show'\nshow add(*read)";
    let result = grade_folder(&[
        ("s/sum.rb", program),
        ("s/lib/read.rb", "def read\ngets.split.map(&:to_i)\nend"),
        ("s/add.rb", "def add(a, b)\na + b\nend"),
        ("s/show.rb", "def show(n)\nputs n\nend"),
    ]);
    assert_verdict(&result, "AC");
}

#[test]
fn typescript_imports_and_requires_without_nodes_declarations() {
    if !installed(&["tsc", "node"]) {
        return;
    }
    let program = "import fs from 'node:fs';\nimport { add } from '../lib/add';\n\
                   const { show } = require('./show');\n\
                   const [a, b] = fs.readFileSync(0, 'utf8').split(' ').map(Number);\n\
                   if (require.main === module) show(add(a, b));";
    let result = grade_folder(&[
        ("s/src/sum.ts", program),
        ("s/src/show.ts", "export const show = console.log;"),
        (
            "s/lib/add.ts",
            "export const add = (a: number, b: number) => a + b;",
        ),
        ("s/globals.d.ts", "declare const unused: number;"),
    ]);
    assert_verdict(&result, "AC");
}

#[test]
fn a_syntax_error_in_csharp_is_ce() {
    if installed(&["mcs", "mono"]) {
        assert_syntax_error(
            "a.cs",
            "class A {\nstatic void Main() { int = ; } }",
            "a.cs(2,",
        );
    }
}

#[test]
fn a_syntax_error_in_ruby_is_ce() {
    if installed(&["ruby"]) {
        assert_syntax_error("a.rb", "a = 1\nputs(a))\n", "a.rb:2");
    }
}

#[test]
fn a_syntax_error_in_typescript_is_ce() {
    if installed(&["tsc", "node"]) {
        assert_syntax_error("a.ts", "let a = 1;\nlet b: = ;\n", "a.ts(2,");
    }
}

/// `source` prints how deep it got, which is as deep as its input says.
fn assert_recurses_deeply(name: &str, source: &str) {
    let place = Place::new();
    place.case("1", "300000\n", "300000\n");
    assert_verdict(&place.grade_source(name, source), "AC");
}

#[test]
fn csharp_recurses_deeply() {
    if installed(&["mcs", "mono"]) {
        let source = "using System; class A { static int F(int n) => n == 0 ? 0 : 1 + F(n - 1); \
                      static void Main() { Console.WriteLine(F(int.Parse(Console.ReadLine()))); } }";
        assert_recurses_deeply("a.cs", source);
    }
}

#[test]
fn ruby_recurses_deeply() {
    if installed(&["ruby"]) {
        let source = "def f(n)\nn == 0 ? 0 : 1 + f(n - 1)\nend\nputs f(gets.to_i)";
        assert_recurses_deeply("a.rb", source);
    }
}

#[test]
fn typescript_recurses_deeply() {
    if installed(&["tsc", "node"]) {
        let source = "const f = (n: number): number => n && 1 + f(n - 1);\n\
                      console.log(f(Number(require('fs').readFileSync(0, 'utf8'))));";
        assert_recurses_deeply("a.ts", source);
    }
}

#[test]
fn csharp_that_is_too_new_for_mono_gets_no_mark() {
    if !installed(&["mcs", "mono"]) {
        return;
    }
    let main = "class P { static void Main() { Console.WriteLine(3); } }";
    for source in [
        "Console.WriteLine(3);".to_owned(),
        main.to_owned(),
        format!("using System;\nnamespace Sum;\n{main}"),
    ] {
        let place = sum_place();
        place.write("a.cs", source);
        place.run("run p a.cs").exits(2).says("too old");
    }
}

#[test]
fn a_stray_file_does_not_hide_a_program_in_another_language() {
    if !installed(&["python3"]) {
        return;
    }
    let result = grade_folder(&[
        ("s/sum.py", PYTHON_SUM),
        ("s/notes.ts", "let a = 1;"),
        ("s/notes.rb", "a = 1"),
        ("s/Old.cs", "class Old { static void Main() {} }"),
    ]);
    assert_verdict(&result, "AC");
}

#[test]
fn a_package_is_verified_without_the_toolchain_of_its_ruby_solution() {
    let place = Place::new();
    place.write_all(&[
        ("p/problem.yaml", "name: One"),
        ("p/data/secret/1.in", "1\n"),
        ("p/data/secret/1.ans", "1\n"),
        ("p/submissions/accepted/a.rb", "puts 1"),
    ]);
    place.write("p/submissions/accepted/b.sh", script("echo 1"));
    place
        .run_with_variables("verify p", &[("PATH", "/nowhere")])
        .exits(0)
        .says("warning: accepted/a.rb could not be judged: Ruby needs `ruby`");
}
