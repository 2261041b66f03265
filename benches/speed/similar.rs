//! Comparing a large class's hand-ins.

use fastrand::Rng;

use crate::bench::Bench;
use crate::table::{ratio, row};

const FUNCTIONS: usize = 15;
const LINES_OF_A_FUNCTION: usize = 20;
/// One student in this many hands in the last one's program under other names.
const COPY_EVERY: usize = 50;

pub fn large_classes(bench: &Bench) {
    write_class(bench, 1000);
    write_class(bench, 10_000);
    let small_class = "./gradekit similar alike-1000 --json 1000.json --html 1000.html";
    let large_class = "./gradekit similar alike-10000 --json 10000.json --html 10000.html";
    let [small, large] = bench.race(3, "true", [small_class, large_class]);
    let report = std::fs::read(bench.path("10000.json")).unwrap();
    let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
    row(
        "`similar` on 1,000 hand-ins of 300 lines",
        &format!("{small:.2} s, in {}", bench.peak(small_class)),
    );
    row(
        "10,000 such hand-ins against 1,000",
        &format!(
            "{}, in {}; {} pairs listed for {} copies",
            ratio(large, small),
            bench.peak(large_class),
            report["similar"].as_array().unwrap().len(),
            10_000 / COPY_EVERY
        ),
    );
}

fn write_class(bench: &Bench, students: usize) {
    for student in 0..students {
        let is_copy = student % COPY_EVERY == 1;
        let seed = student - usize::from(is_copy);
        let program = program(&mut Rng::with_seed(seed as u64));
        let program = program.replace('$', if is_copy { "other" } else { "value" });
        bench.write(&format!("alike-{students}/student-{student}.c"), program);
    }
}

/// Random statements of the usual kinds, so that any two programs share many short runs. Each
/// function calls the one before it, and each variable's name starts with `$`.
fn program(random: &mut Rng) -> String {
    let mut text = String::new();
    for function in 1..=FUNCTIONS {
        text += &format!("int step{function}(int *$0, int $1, int $2, int $3, int $4) {{\n");
        for _ in 3..LINES_OF_A_FUNCTION {
            text += &format!("    {}\n", statement(random));
        }
        text += &format!("    return step{}($0, $1, $2, $3, $4);\n}}\n", function - 1);
    }
    text + &format!("int main(void) {{ return step{FUNCTIONS}(0, 1, 2, 3, 4); }}\n")
}

fn statement(random: &mut Rng) -> String {
    let target = random.usize(1..5);
    let (first, second) = (expression(random, 1), expression(random, 2));
    match random.usize(..5) {
        0 => format!("if (${target} < {first}) ${target} = {second};"),
        1 => format!("for (int i = 0; i < {first}; i++) $0[i] += {second};"),
        2 => format!("printf(\"%d\\n\", {second});"),
        3 => format!("$0[{first}] = {second};"),
        _ => format!("${target} = {second};"),
    }
}

fn expression(random: &mut Rng, depth: usize) -> String {
    match random.usize(..if depth == 0 { 3 } else { 7 }) {
        0 | 1 => format!("${}", random.usize(1..5)),
        2 => random.usize(..20).to_string(),
        3 => format!("$0[{}]", expression(random, depth - 1)),
        _ => {
            let sign = ["+", "-", "*", "/", "%"][random.usize(..5)];
            let left = expression(random, depth - 1);
            format!("{left} {sign} {}", expression(random, depth - 1))
        }
    }
}
