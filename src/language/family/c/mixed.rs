//! A program with files in C and files in C++.

use crate::language::Staged;

/// Has the C files of a C++ program compiled as C, where its author has provided for that.
/// Without an `extern "C"`, they link only if all are compiled as C++.
pub fn compile_c_as_c(staged: &mut Staged) {
    let is_c = |name: &str| name.ends_with(".c");
    let Some(sources) = staged.compile.iter().position(|word| word == "{sources}") else {
        return;
    };
    let is_mixed =
        staged.units().any(|it| is_c(&it.name)) && staged.units().any(|it| !is_c(&it.name));
    let is_cpp_command = staged.compile[..sources].ends_with(&["-x".into(), "c++".into()]);
    if !is_mixed
        || !is_cpp_command
        || !staged
            .files
            .iter()
            .any(|it| it.text.contains("extern \"C\""))
    {
        return;
    }
    let mut words = vec!["-x".to_owned(), "c".to_owned()];
    for file in &mut staged.files {
        if file.is_unit && is_c(&file.name) {
            file.is_unit = false;
            words.push(format!("./{}", file.name));
        }
    }
    let after = sources + 1;
    staged.compile.splice(after..after, words);
}
