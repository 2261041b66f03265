//! Runtimes under a memory limit with no allowance, as in a package. Garbage is never MLE, and
//! live data is MLE only where it does not fit.

use crate::support::*;

/// A program that keeps as many megabytes alive as its input says, makes much garbage, and prints 1.
struct Litterer {
    language: &'static str,
    tools: &'static [&'static str],
    file: &'static str,
    source: &'static str,
}

const JAVA: Litterer = Litterer {
    language: "java",
    tools: &["javac"],
    file: "A.java",
    source: "class A { static int[] last; public static void main(String[] x) { \
             int[] live = new int[(new java.util.Scanner(System.in).nextInt() << 18) + 1]; \
             for (int i = 0; i < 300; i++) last = new int[1 << 20]; \
             System.out.println(++live[0]); } }",
};

const KOTLIN: Litterer = Litterer {
    language: "kotlin",
    tools: &["kotlinc", "java"],
    file: "a.kt",
    source: "var last = IntArray(0)\nfun main() { \
             val live = IntArray((readln().toInt() shl 18) + 1); \
             repeat(300) { last = IntArray(1 shl 20) }; println(++live[0]) }",
};

const GO: Litterer = Litterer {
    language: "go",
    tools: &["go"],
    file: "a.go",
    source: "package main\nimport \"fmt\"\nvar last []byte\n\
             func filled(mb int) []byte { b := make([]byte, mb<<20); \
             for i := 0; i < len(b); i += 4096 { b[i] = 1 }; return b }\n\
             func main() { var mb int; fmt.Scan(&mb); live := filled(mb); \
             for i := 0; i < 500; i++ { last = filled(1) }; fmt.Println(live[0]) }",
};

const NODE: Litterer = Litterer {
    language: "javascript",
    tools: &["node"],
    file: "a.js",
    source: "const ring = new Array(require('fs').readFileSync(0, 'utf8') * 10000); \
             for (let i = 0; i < 3e6; i++) ring[i % ring.length] = { i, list: [i] }; \
             console.log(1)",
};

const PYPY: Litterer = Litterer {
    language: "pypy",
    tools: &["pypy3"],
    file: "a.py",
    source: "live = [[1] * (1 << 17) for _ in range(int(input()))]\n\
             for i in range(100): last = [i] * (1 << 19)\nprint(live[0][0])",
};

const CSHARP: Litterer = Litterer {
    language: "csharp",
    tools: &["mcs", "mono"],
    file: "a.cs",
    source: "using System; class A { static byte[] last; \
             static byte[] Filled(int mb) { var b = new byte[mb << 20]; \
             for (int i = 0; i < b.Length; i += 4096) b[i] = 1; return b; } \
             static void Main() { var live = Filled(int.Parse(Console.ReadLine())); \
             for (int i = 0; i < 100; i++) last = Filled(4); Console.WriteLine(live[0]); } }",
};

const RUBY: Litterer = Litterer {
    language: "ruby",
    tools: &["ruby"],
    file: "a.rb",
    source: "live = Array.new(gets.to_i) { '1' * (1 << 20) }\n\
             100.times { $last = 'x' * (4 << 20) }\nputs live[0][0]",
};

/// A place with `p`, which has a case for each input, whose answer is 1.
fn place_with_limit(language: &str, limit: &str, inputs: &[u32]) -> Place {
    let place = Place::new();
    for (index, input) in inputs.iter().enumerate() {
        place.case(&index.to_string(), format!("{input}\n"), "1\n");
    }
    let settings = format!(
        "[limits]\ntime = '10s'\nmemory = '{limit}'\n\
         [language.{language}]\nmemory_factor = 1\nmemory_bonus = 0"
    );
    place.write("p/problem.toml", settings);
    place
}

#[track_caller]
fn assert_verdicts(program: &Litterer, limit: &str, live_megabytes: &[u32], expected: &str) {
    if !installed(program.tools) {
        return;
    }
    let place = place_with_limit(program.language, limit, live_megabytes);
    place.write(program.file, program.source);
    let result = place.grade(&format!("{} --language {}", program.file, program.language));
    assert_eq!(verdicts(&result), expected, "{result:#}");
}

#[test]
fn java_collects_within_96_mb() {
    assert_verdicts(&JAVA, "96MB", &[0, 20, 96], "AC AC MLE");
}

#[test]
fn java_collects_within_128_mb() {
    assert_verdicts(&JAVA, "128MB", &[0, 50, 128], "AC AC MLE");
}

#[test]
fn java_grows_its_heap_for_live_data() {
    if !installed(&["javac"]) {
        return;
    }
    let source = "class A { public static void main(String[] x) { \
                  int[] live = new int[80 << 18]; System.out.println(++live[0]); } }";
    let result = place_with_limit("java", "128MB", &[0]).grade_source("A.java", source);
    assert_verdict(&result, "AC");
}

#[test]
fn kotlin_collects_within_its_limit() {
    assert_verdicts(&KOTLIN, "96MB", &[0, 96], "AC MLE");
}

#[test]
fn go_collects_within_its_limit() {
    assert_verdicts(&GO, "256MB", &[141, 256], "AC MLE");
}

#[test]
fn node_collects_within_its_limit() {
    assert_verdicts(&NODE, "128MB", &[25, 200], "AC MLE");
}

#[test]
fn pypy_collects_within_its_limit() {
    assert_verdicts(&PYPY, "256MB", &[110, 256], "AC MLE");
}

#[test]
fn csharp_collects_within_its_limit() {
    assert_verdicts(&CSHARP, "128MB", &[70, 128], "AC MLE");
}

#[test]
fn ruby_collects_within_its_limit() {
    assert_verdicts(&RUBY, "128MB", &[70, 128], "AC MLE");
}

#[test]
fn python_reads_and_prints_integers_of_any_length() {
    let digits = format!("1{}", "0".repeat(5000));
    let place = Place::new();
    place.case("1", &digits, &digits);
    place.write("a.py", format!("print(int(input()) + 10**5000 - {digits})"));
    for (language, tool) in [("python", "python3"), ("pypy", "pypy3")] {
        if installed(&[tool]) {
            assert_verdict(&place.grade(&format!("a.py --language {language}")), "AC");
        }
    }
}
