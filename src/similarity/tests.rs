use super::outline::{Outline, Source};
use super::shape;
use crate::language::built_in;

fn source(language: &str, text: &str) -> Source {
    Source {
        name: String::new(),
        text: text.to_owned(),
        language: Some(built_in(language)),
    }
}

/// The digests of its statements, which its pieces are made from.
fn statements(language: &str, text: &str) -> Vec<u64> {
    let sources = [source(language, text)];
    let outline = Outline::of(&sources);
    let statements = outline.statements.iter();
    statements
        .map(|it| shape::statement_digest(&outline, it))
        .collect()
}

#[test]
fn a_disguise_leaves_the_statements_as_they_were() {
    for (language, plain, disguised) in [
        (
            "c",
            "int a = f(1); g(a);",
            "long\nb\n=\nf(1) /* ; */ ; g(b);",
        ),
        (
            "c",
            "int a = f(), b = g(); h(a, b);",
            "int a; int b; a = f(); b = g(); h(a, b);",
        ),
        (
            "c",
            "int a, b; if (a > b) f(); else g();",
            "int a, b; if (b < a) { f(); } else { g(); }",
        ),
        ("c", "a++; f(a);", "a = a + 1; f(a);"),
        (
            "c",
            "f(a);",
            "#include <math.h>\nint x = 3; int y = x * a; f(a); y++;",
        ),
        (
            "cpp",
            "for (int i = 0; i < n; ++i) f(i);",
            "int j = 0; while (j < n) { f(j); j += 1; }",
        ),
        (
            "java",
            "List<Long> a = f(); a.add(1);",
            "final var b = f(); b.add(1);",
        ),
        (
            "python",
            "for i in range(n):\n  f(i)\ng()",
            "k = 0\nwhile k < n:\n\tf(k)\n\tk += 1\ng()",
        ),
        (
            "python",
            "if a: f(a,\n  b)",
            "import os\nif (c):\n    pad = 0\n    f(c, d)",
        ),
        (
            "javascript",
            "let a = f();\ng(a);",
            "const b =\n  f()\ng(b)",
        ),
        (
            "go",
            "for i := 0; i < n; i++ {\nf(i)\n}",
            "j := 0\nfor j < n {\nf(j)\nj++\n}",
        ),
        (
            "rust",
            "for i in 0..n { f(i); }",
            "let mut j = 0; while j < n { f(j); j += 1; }",
        ),
        (
            "kotlin",
            "for (i in 0 until n) f(i)",
            "var j = 0\nwhile (j < n) {\nf(j)\nj++\n}",
        ),
    ] {
        let expected = statements(language, plain);
        assert!(!expected.is_empty(), "{plain}");
        assert_eq!(statements(language, disguised), expected, "{disguised}");
    }
}

#[test]
fn what_a_program_does_is_no_disguise() {
    for (one, other) in [
        ("f(a + b);", "f(a - b);"),
        ("puts(a);", "free(a);"),
        ("g();", "int skipped = read(); g();"),
        ("if (a) f();", "while (a) f();"),
    ] {
        assert_ne!(statements("c", one), statements("c", other), "{other}");
    }
}

#[test]
fn functions_and_classes_that_nothing_names_are_left_out() {
    let work = "System.out.println(Math.max(a, 1) + used());".repeat(5);
    let class = |members: &str| {
        let main = format!("static void main() {{ {work} }} int used() {{ return 1; }}");
        statements("java", &format!("class A {{ {main} {members} }}"))
    };
    let unused = "int max(int a) { return other(a); } int other(int a) { return max(a); } \
                  class Tree { int used() { return 2; } }";
    assert_eq!(class(unused), class(""));
}

#[test]
fn functions_that_only_the_staffs_code_calls_are_kept() {
    let function = "def area(a, b):\n    return a * b\n";
    assert_eq!(statements("python", function).len(), 2);
}

#[test]
fn any_text_has_an_outline() {
    let words: Vec<_> =
        "for while if else class def in range ( ) [ ] { } ; , : = ++ .. . # a b 1 \" \n é"
            .split(' ')
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    let languages = ["c", "python", "go"].map(built_in);
    for round in 0..3000 {
        let mut text = String::new();
        for _ in 0..random.usize(..30) {
            text += words[random.usize(..words.len())];
            text += ["", " "][random.usize(..2)];
        }
        let lines = text.split('\n').count() as u32;
        let sources = [Source {
            name: String::new(),
            text,
            language: languages.get(round % 4).cloned(),
        }];
        let outline = Outline::of(&sources);
        for piece in shape::pieces(&outline) {
            assert!(outline.statements[piece.statement].last_line() <= lines);
        }
    }
}

#[test]
fn a_class_for_fast_input_is_left_out_and_the_students_own_class_is_not() {
    let program = |methods: &str| {
        let main = format!("void main() {{ {} }}", "f(new Helper().a + 1);".repeat(8));
        let helper = format!("class Helper {{ BufferedReader a; Helper() {{ g(); }} {methods} }}");
        statements("java", &format!("class A {{ {main} }} {helper}"))
    };
    let reader = "int nextInt() { return 1; } long readLong() { return 2; }";
    assert_eq!(program(reader).len(), 10);
    assert!(program(&reader.replace("nextInt", "solve")).len() > 10);
}
