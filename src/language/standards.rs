//! The other standards of a language, which a family describes and `build` tries.

use super::{Language, Staged};

/// One edition of a language.
#[derive(Debug, PartialEq)]
pub struct Standard {
    /// Such as "C++20".
    pub name: &'static str,
    /// What selects it on a compiler's command line, such as `-std=gnu++2a`.
    pub flag: &'static str,
}

impl Standard {
    /// Puts its flag in place of the one that selects a standard in `command`.
    pub fn select_in(&self, command: &mut [String]) {
        let option = self.flag.split_inclusive('=').next().unwrap_or(self.flag);
        for word in command {
            if word.starts_with(option) {
                self.flag.clone_into(word);
            }
        }
    }
}

/// What to try for sources that their language's first standard has rejected.
pub struct Standards {
    /// The newer ones and then the older ones. Each row leads away from the first standard.
    pub rows: [&'static [Standard]; 2],
    /// The first standard's first error, if it is one that cannot go away and come back along a
    /// row. Where another standard reports it too, none between the two takes the sources.
    pub lasting_error: Option<String>,
    /// Whether these errors say that the compiler does not know the standard.
    pub is_unknown: fn(&Standard, errors: &str) -> bool,
    /// Whether `errors` show a standard to suit the sources better than the one that gave `others`.
    pub is_clearer: fn(errors: &str, others: &str) -> bool,
}

impl Language {
    /// What else to try for `staged`, which was rejected with `errors`.
    pub fn other_standards(&self, staged: &Staged, errors: &str) -> Option<Standards> {
        // A course that wrote its own command has chosen its standard.
        if !self.has_stock_compiler {
            return None;
        }
        self.family().other_standards(self, staged, errors)
    }
}
