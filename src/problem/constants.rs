//! A package's constants, which its own programs and settings name as `{{name}}`.

use std::collections::BTreeMap;

/// Each value by what stands for it between the braces, such as `limit` or `limit.tex`.
#[derive(Debug, Clone, Default)]
pub struct Constants(pub BTreeMap<String, String>);

impl Constants {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `text` with the value of each constant that it names. Other braces stay as they are.
    pub fn fill_in(&self, text: &str) -> String {
        let mut filled = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("}}") {
            let named = before
                .rsplit_once("{{")
                .and_then(|(start, name)| Some((start, self.0.get(name)?)));
            match named {
                Some((start, value)) => filled.extend([start, value]),
                None => filled.extend([before, "}}"]),
            }
            rest = after;
        }
        filled + rest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_of_constants_are_replaced_and_only_once() {
        let values = [("n", "5"), ("n.word", "five"), ("loop", "{{n}}")];
        let constants = Constants(values.map(|(a, b)| (a.into(), b.into())).into());
        for (text, filled) in [
            ("{{n}} is {{n.word}}.", "5 is five."),
            ("int a[] = {{{n}}};", "int a[] = {5};"),
            ("{{1, 2}, {{n}}} {{m}} {{ n }}", "{{1, 2}, 5} {{m}} {{ n }}"),
            ("{{loop}}", "{{n}}"),
        ] {
            assert_eq!(constants.fill_in(text), filled);
        }
    }
}
