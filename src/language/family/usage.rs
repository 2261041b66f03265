//! Regular expressions for the ways to use a file that several families have in common.

use crate::language::SourceFile;

/// A line that imports `file` as a module.
pub fn import(file: &SourceFile) -> String {
    let stem = regex_lite::escape(file.stem());
    format!(r"(?m)^[^#\n]*\b(import|from|require)\b[^#\n]*?[\s./'\x22,]{stem}($|[\s.'\x22,;])")
}

/// A call such as `Util.sum(`, or one of `declarations`, in which `NAME` stands for the stem of
/// `file`. `None` where `user` has the same stem, and so means itself.
pub fn by_name(file: &SourceFile, user: &SourceFile, declarations: &[&str]) -> Option<String> {
    const CALL: &str = r"[^\w.]NAME\.\w+\(";
    if file.stem() == user.stem() {
        return None;
    }
    let any = [&[CALL], declarations].concat().join("|");
    Some(any.replace("NAME", &regex_lite::escape(file.stem())))
}
