//! Those warnings of GCC and Clang that point at a bug, and not at a matter of style.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::text::pattern;

/// A warning that is worth a student's time.
#[derive(Debug, Clone, PartialEq)]
pub struct CompilerWarning {
    /// Such as "src/list.c:12".
    pub location: String,
    pub message: String,
    pub concern: Concern,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Concern {
    /// A function may end without a value. Only GCC names it.
    NoReturn {
        function: Option<String>,
    },
    /// `declared_at` is a location.
    Uninitialised {
        variable: String,
        declared_at: Option<String>,
    },
    EndlessRecursion,
    /// A sanitizer sees it, if it happens.
    Checkable,
    /// A pointer or a format makes memory pass for another type, or outlive its variable.
    WrongMemory,
    /// A 64-bit number is printed as an `int`, which is right while it is small.
    NarrowFormat,
    /// The code does not mean what it seems to.
    Slip,
}

/// By the start of their options' names.
const CHECKABLE: [&str; 9] = [
    "array-bounds",
    "aggressive-loop-optimizations",
    "stringop-over",
    "format-overflow",
    "fortify-source",
    "div-by-zero",
    "division-by-zero",
    "shift-count",
    "use-after-free",
];
const WRONG_MEMORY: [&str; 7] = [
    "return-local-addr",
    "return-stack-address",
    "int-conversion",
    "sizeof-pointer",
    "sizeof-array",
    "memset-transposed-args",
    "memset-elt-size",
];
const SLIPS: [&str; 14] = [
    "overflow",
    "integer-overflow",
    "constant-conversion",
    "literal-conversion",
    "bool-compare",
    "tautological-",
    "string-compare",
    "sequence-point",
    "unsequenced",
    "multichar",
    "empty-body",
    "unused-comparison",
    "logical-not-parentheses",
    "format-insufficient-args",
];
/// Their options also cover code that is right, so these go by their words.
const SLIP_WORDS: [&str; 9] = [
    "assignment used as truth value",
    "result of an assignment as a condition",
    "do not have their mathematical meaning",
    "around comparison in operand of",
    "has lower precedence than",
    "comparison with string literal",
    "statement has no effect",
    "expects a matching",
    "comparison between pointer and integer",
];

static WARNING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?:\d+):\d+: warning: (.+?)(?: \[-W([\w+-]+)=?\d?\])?$"));
static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(.+?:\d+):\d+: note: (?:.* declared here|initialize the variable)")
});
static FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r": In (?:member )?function '(?:[^'(]*[ :*&])?(\w+)[(']"));
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:variable )?'(\w+)[^']*' "));
/// The type that a format wants, and the one that it gets.
static FORMAT_TYPES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:argument of|specifies) type '([^']+)'.* has type '(?:.*aka ')?([^']+)'")
});

/// The warnings in a compiler's `output` that are worth a look, in its order.
pub fn compiler_warnings(output: &str) -> Vec<CompilerWarning> {
    let output = output.replace(['‘', '’'], "'");
    let lines: Vec<&str> = output.lines().collect();
    let mut warnings = Vec::new();
    let mut function = None;
    for (index, line) in lines.iter().enumerate() {
        if line.contains(": In ") {
            function = FUNCTION.captures(line).map(|it| it[1].to_owned());
        }
        let Some(found) = WARNING.captures(line) else {
            continue;
        };
        let message = &found[2];
        let concern = match found.get(3).map_or("", |it| it.as_str()) {
            "return-type" if message.contains("non-void") => Some(Concern::NoReturn {
                function: function.clone(),
            }),
            option if option.ends_with("uninitialized") => {
                uninitialised(message, &lines[index + 1..])
            }
            option => concern_of(option, message),
        };
        if let Some(concern) = concern {
            warnings.push(CompilerWarning {
                location: found[1].to_owned(),
                message: message.to_owned(),
                concern,
            });
        }
    }
    warnings
}

fn uninitialised(message: &str, below: &[&str]) -> Option<Concern> {
    let mut notes = below.iter().take_while(|line| !WARNING.is_match(line));
    Some(Concern::Uninitialised {
        variable: VARIABLE.captures(message)?[1].to_owned(),
        declared_at: notes.find_map(|line| Some(DECLARED.captures(line)?[1].to_owned())),
    })
}

fn concern_of(option: &str, message: &str) -> Option<Concern> {
    let is_among = |options: &[&str]| options.iter().any(|it| option.starts_with(it));
    if option == "infinite-recursion" {
        Some(Concern::EndlessRecursion)
    } else if is_among(&CHECKABLE) {
        Some(Concern::Checkable)
    } else if is_among(&WRONG_MEMORY) {
        Some(Concern::WrongMemory)
    } else if is_among(&SLIPS) || SLIP_WORDS.iter().any(|words| message.contains(words)) {
        Some(Concern::Slip)
    } else if option == "format" {
        let types = FORMAT_TYPES.captures(message)?;
        format_mismatch(&types[1], &types[2])
    } else {
        None
    }
}

/// `None` where the two types are passed alike, as `long` and `long long` are.
fn format_mismatch(wanted: &str, given: &str) -> Option<Concern> {
    let kind = |name: &str| {
        let kinds = [
            "long double",
            "double",
            "float",
            "long",
            "short",
            "char",
            "int",
        ];
        kinds.into_iter().find(|kind| name.contains(kind))
    };
    let is_pointer = |name: &str| name.contains('*');
    if is_pointer(wanted) == is_pointer(given) && kind(wanted) == kind(given) {
        return None;
    }
    match (kind(wanted), kind(given)) {
        _ if is_pointer(wanted) || is_pointer(given) => Some(Concern::WrongMemory),
        (Some("int"), Some("long")) => Some(Concern::NarrowFormat),
        _ => Some(Concern::Slip),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn concern(message: &str) -> Option<Concern> {
        let mut warnings = compiler_warnings(&format!("a.c:3:5: warning: {message}"));
        Some(warnings.pop()?.concern)
    }

    #[test]
    fn a_matter_of_style_is_dropped() {
        assert_eq!(concern("unused variable ‘k’ [-Wunused-variable]"), None);
        assert_eq!(
            concern("suggest parentheses around ‘&&’ within ‘||’ [-Wparentheses]"),
            None
        );
    }

    #[test]
    fn a_format_counts_only_where_its_types_are_passed_differently() {
        for (wanted, given, expected) in [
            ("char *", "char (*)[9]", None),
            ("long long int", "long int", None),
            ("int", "long long int", Some(Concern::NarrowFormat)),
            ("int", "double", Some(Concern::Slip)),
            ("int *", "int", Some(Concern::WrongMemory)),
            ("float *", "double *", Some(Concern::WrongMemory)),
        ] {
            for message in [
                format!(
                    "format ‘%d’ expects argument of type ‘{wanted}’, but argument 2 has type ‘{given}’ [-Wformat=]"
                ),
                format!(
                    "format specifies type '{wanted}' but the argument has type 'T' (aka '{given}') [-Wformat]"
                ),
            ] {
                assert_eq!(concern(&message), expected, "{message}");
            }
        }
    }
}
