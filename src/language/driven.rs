//! Getting a student's files ready for a program that starts in the staff's driver.

use super::{Language, SourceFile, Staged, TokenKind};

/// Put in front of a student's name that would clash with the driver's.
const OWN: &str = "own_";

impl Language {
    /// Whether its sources run as they are, so that its compile command only checks one of them.
    pub fn is_interpreted(&self) -> bool {
        self.run().iter().any(|word| word.contains("{entry}"))
    }

    /// `files` with no start of the student's that would clash with the driver's, if there is one.
    pub(super) fn beside_driver(&self, files: &[SourceFile]) -> Vec<SourceFile> {
        let mut changed = files.to_vec();
        if let Some(driver) = files.first().filter(|it| it.is_staffs)
            && self.has_main_function()
        {
            for file in changed.iter_mut().filter(|it| !it.is_staffs) {
                self.set_own_start_aside(file, driver);
            }
        }
        changed
    }

    /// Has the student's script checked in place of the driver, so that a slip in it is a CE.
    pub(super) fn check_called_file(&self, staged: &mut Staged) {
        if self.is_interpreted()
            && staged.files.first().is_some_and(|it| it.is_staffs)
            && let Some(called) = staged.files.iter().find(|it| it.is_unit && !it.is_staffs)
        {
            for word in &mut staged.compile {
                *word = word.replace("{entry}", &format!("{{folder}}/{}", called.name));
            }
        }
    }

    /// Renames the `main` that a student tried their work with, and the class around it.
    fn set_own_start_aside(&self, file: &mut SourceFile, driver: &SourceFile) {
        // Such a driver has its own plans for the student's `main`.
        let has_plans = ["define main", "::main("]
            .iter()
            .any(|it| driver.text.contains(it));
        if has_plans || !self.could_start(file) {
            return;
        }
        let class = self.class_of_main(&driver.text);
        let is_shared = driver.text.contains("partial class");
        let clashing_class =
            class.filter(|it| !is_shared && self.class_of_main(&file.text) == Some(it));
        // On the JVM each class may have a `main`, and the driver's is chosen.
        let main_clashes = !self.starts_in_class();

        let tokens: Vec<_> = self.tokens(&file.text).collect();
        let mut text = String::with_capacity(file.text.len());
        for (index, token) in tokens.iter().enumerate() {
            let is_main = token.text.eq_ignore_ascii_case("main") && {
                let mut rest = tokens[index + 1..].iter();
                rest.find(|it| it.kind != TokenKind::Space)
                    .is_some_and(|it| it.text == "(")
            };
            if (is_main && main_clashes) || Some(token.text) == clashing_class {
                text += OWN;
            }
            text += token.text;
        }
        file.text = text;
    }

    /// The last class that opens before `main`, in a language whose functions lie in classes.
    fn class_of_main<'t>(&self, text: &'t str) -> Option<&'t str> {
        let definitions = self.definitions(text);
        let main = definitions
            .iter()
            .position(|it| it.name.eq_ignore_ascii_case("main") && !it.is_outermost)?;
        Some(definitions[..main].iter().rfind(|it| it.is_outermost)?.name)
    }
}
