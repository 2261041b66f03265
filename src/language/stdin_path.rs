//! Programs that open `./dev/stdin`. That works on judges that run them in the root folder.

const PATH: &str = "dev/stdin";

/// The path by which `source` opens its standard input from the working folder, if it does.
pub fn relative_stdin(source: &str) -> Option<&'static str> {
    let mut before_each = source
        .match_indices(PATH)
        .map(|(start, _)| &source[..start]);
    let is_relative = |before: &str| before.ends_with("./") || before.ends_with(['"', '\'', '`']);
    before_each.any(is_relative).then_some(PATH)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_from_the_working_folder_counts() {
        for (source, is_relative) in [
            ("readFileSync('./dev/stdin')", true),
            ("open(\"dev/stdin\")", true),
            ("readFileSync('/dev/stdin')", false),
            ("readFileSync(0)", false),
        ] {
            assert_eq!(relative_stdin(source).is_some(), is_relative, "{source}");
        }
    }
}
