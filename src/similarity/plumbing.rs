//! Recognises templates for fast input and output. Everybody takes these from somewhere, and two
//! students who took the same one have not worked together.

use super::words::Word;

/// A statement with one of these sets up fast input or output.
const WORDS: [&str; 26] = [
    "BufferedReader",
    "BufferedWriter",
    "InputStream",
    "InputStreamReader",
    "DataInputStream",
    "OutputStream",
    "PrintWriter",
    "StringTokenizer",
    "StreamTokenizer",
    "InputMismatchException",
    "hasMoreTokens",
    "hasMoreElements",
    "nextToken",
    "printStackTrace",
    "flush",
    "sync_with_stdio",
    "freopen",
    "fread",
    "getchar_unlocked",
    "putchar_unlocked",
    "setrecursionlimit",
    "BytesIO",
    "BufReader",
    "BufWriter",
    "bufio",
    "readFileSync",
];

/// The names of a template's functions start with these.
const VERBS: [&str; 14] = [
    "next", "read", "scan", "skip", "peek", "fill", "getchar", "isspace", "has", "print", "write",
    "append", "flush", "close",
];
/// A class with fewer such functions may as well be the student's own work.
const FEWEST_FUNCTIONS: usize = 2;
/// A function of a template that has no class is no longer than this many statements.
const LONGEST_FUNCTION: usize = 20;

pub fn is_in(words: &[Word<'_>]) -> bool {
    words.iter().any(|word| WORDS.contains(&word.text))
}

fn has_a_verb(name: &str) -> bool {
    let name = name.to_lowercase();
    VERBS.iter().any(|verb| name.starts_with(verb))
}

/// Whether a class that has plumbing in it is nothing else, by the names of its `functions`.
pub fn is_class(name: &str, functions: &[&str]) -> bool {
    let methods = functions.iter().filter(|it| **it != name);
    let plumbing = methods.clone().filter(|it| has_a_verb(it)).count();
    plumbing >= FEWEST_FUNCTIONS && plumbing * 3 >= methods.count() * 2
}

/// The same for a function of this many statements.
pub fn is_function(name: &str, statements: usize) -> bool {
    has_a_verb(name) && statements <= LONGEST_FUNCTION
}
