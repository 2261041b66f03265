use crate::support::*;

fn three_sums() -> Place {
    let place = Place::new();
    place
        .sum_problem()
        .case("secret/2", "100 200\n", "300\n")
        .write("p/problem.toml", "limits.memory = '64MB'");
    place
}

#[track_caller]
fn assert_hint(place: &Place, name: &str, source: &str, code: &str, words: &str) {
    let result = place.grade_source(name, source);
    assert_eq!(hints(&result), code, "{result:#}");
    assert_mentions(&result["hints"], words);
}

#[test]
fn patterns_in_the_wrong_answers_are_named() {
    let place = three_sums();
    let printing = |what: &str| {
        c_main(&format!(
            "scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", {what});"
        ))
    };
    assert_hint(
        &place,
        "a.c",
        &printing("a + b - 1"),
        "off-by",
        "too small by exactly 1",
    );
    assert_hint(
        &place,
        "a.c",
        &printing("7L"),
        "same-output",
        "never changes",
    );
    assert_hint(&place, "a.c", &printing("a * b"), "", "");
    assert_hint(&place, "a.c", &printing("a + b + (a == 1)"), "", "");
}

#[test]
fn a_hard_coded_input_file_is_named_with_its_line() {
    let place = three_sums();
    let redirect = "\nfreopen(\"input.txt\", \"r\", stdin);\n";
    let sum = "scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a + b);";
    assert_hint(
        &place,
        "a.c",
        &c_main(&format!("{redirect}{sum}")),
        "reads-file",
        "Line 5 of a.c",
    );
    assert_hint(
        &place,
        "a.c",
        &c_main(&format!(
            "\n#ifndef ONLINE_JUDGE{redirect}#endif\nputs(\"7\");"
        )),
        "same-output",
        "",
    );
    if installed(&["python3"]) {
        assert_hint(
            &place,
            "a.py",
            "import sys\n# open('old.txt')\nsys.stdin = open('input.txt')",
            "reads-file",
            "Line 3 of a.py",
        );
    }
    if installed(&["javac"]) {
        let source = "class A { public static void main(String[] x) throws Exception {\n\
                      var in = new java.util.Scanner(new java.io.File(\"src/a/b/input.txt\"));\n\
                      System.out.println(in.nextInt() + in.nextInt()); } }";
        assert_hint(&place, "A.java", source, "reads-file", "Line 2 of A.java");
        assert_verdict(&place.grade("A.java"), "RE");
        assert_verdict(
            &place
                .write("p/problem.toml", "io.input = 'src/a/b/input.txt'")
                .grade("A.java"),
            "AC",
        );
    }
}

#[test]
fn python_2_is_recognised() {
    if installed(&["python3"]) {
        assert_hint(&three_sums(), "a.py", "print 3", "python2", "parentheses");
        assert_hint(
            &three_sums(),
            "a.py",
            "print(raw_input())",
            "python2",
            "raw_input",
        );
    }
}

#[test]
fn deep_recursion_is_recognised() {
    let place = three_sums();
    let in_c = "long f(long n) { volatile char pad[500] = {1}; return n ? f(n - 1) + pad[0] : 0; }\nint main() { return f(1000000); }";
    assert_hint(&place, "a.c", in_c, "recursion", "stack");
    if installed(&["python3"]) {
        assert_hint(
            &place,
            "a.py",
            "def f():\n  f()\nf()",
            "recursion",
            "setrecursionlimit",
        );
    }
    if cfg!(target_os = "linux") && installed(&["javac"]) {
        let in_java = "class A { static int f(int n) { return f(n + 1) + 1; } public static void main(String[] x) { f(0); } }";
        assert_hint(&place, "A.java", in_java, "recursion", "stack");
    }
}

#[test]
fn a_crash_in_a_second_thread_is_named_and_never_becomes_an_answer() {
    let place = three_sums();
    if installed(&["python3"]) {
        let threaded = |body: &str| {
            format!("import threading\ndef f():\n  {body}\nthreading.Thread(target=f).start()")
        };
        assert_hint(
            &place,
            "a.py",
            &threaded("[][1]"),
            "exception",
            "IndexError at line 3 of a.py",
        );
        let before = place.snapshot("p");
        place
            .write("a.py", threaded("print(1); [][1]"))
            .run("regen p --with a.py")
            .exits(3)
            .says("IndexError");
        assert_eq!(place.snapshot("p"), before);
        assert_hint(
            &place,
            "a.py",
            &threaded("f()"),
            "recursion",
            "setrecursionlimit",
        );
        assert_hint(&place, "a.py", "import helper", "missing-file", "folder");
    }
    if installed(&["javac"]) {
        let source = "class A { static long[] all; public static void main(String[] x) { new Thread(() -> all = new long[1 << 27]).start(); } }";
        assert_verdict(&place.grade_source("A.java", source), "MLE");
    }
}

#[test]
fn look_alikes_get_no_hint_and_hide_none() {
    let place = three_sums();
    let redirect = "freopen(\"input.txt\", \"r\", stdin);";
    let commented = c_main(&format!("// BOJ 1000, DEBUG\n{redirect} puts(\"7\");"));
    assert_hint(&place, "a.c", &commented, "reads-file", "input.txt");
    assert_hint(
        &place,
        "a.c",
        &c_main(&format!("\n#ifdef _MSC_VER\n{redirect}\n#endif\nabort();")),
        "",
        "",
    );
    assert_hint(&place, "a.c", &c_main("a = max_s;"), "", "");
    assert_hint(
        &place,
        "a.c",
        &c_main("printf(\"%I64d\", a);"),
        "visual-studio",
        "%lld",
    );
}

#[test]
fn the_file_that_a_secret_input_picks_is_not_told() {
    if installed(&["python3"]) {
        let place = Place::new();
        place
            .case("secret/1", "2\n", "0\n")
            .write("a.py", "open(['n0.t',\n'n1.t',\n'n2.t'][int(input())])");
        place.run("run p a.py").says("opens the file \"n2.t\"");
        assert!(
            !place
                .run("run p a.py --gradescope -")
                .stdout
                .contains("n2.t")
        );
    }
}
