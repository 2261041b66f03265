//! Getting sources ready for their compiler, and finding the start of what it made.

use std::path::Path;

use super::family::jvm::{self, NoMainClass};
use super::table::Rename;
use super::{Language, SharedWork, SourceFile, Staged};

/// Shadows no standard module, and suits every compiler.
const PLAIN_NAME: &str = "gradekit_entry";

impl Language {
    /// `files` as the program at `compiler` gets them. The first is where the program starts.
    pub fn stage(&self, files: &[SourceFile], compiler: Option<&Path>) -> Staged {
        let files = self.beside_driver(files);
        let renamed = files.iter().enumerate().map(|(index, file)| SourceFile {
            name: self.staged_name(file, index),
            ..file.clone()
        });
        let mut staged = Staged {
            files: renamed.collect(),
            compile: self.whole_compile_command(),
            library: None,
        };
        self.check_called_file(&mut staged);
        self.family().stage(self, compiler, &mut staged);
        staged
    }

    fn staged_name(&self, file: &SourceFile, index: usize) -> String {
        match self.table.rename {
            Some(Rename::Entry) if index == 0 => {
                let plain = Path::new(file.placed_name()).with_file_name(PLAIN_NAME);
                plain
                    .with_extension(self.extension_for(file))
                    .to_string_lossy()
                    .into_owned()
            }
            Some(Rename::PublicClass) if file.is_unit => {
                // Each in a folder of its own, so that two files never get one path.
                let folder = format!("{PLAIN_NAME}_{index}");
                format!("{folder}/{}", jvm::required_file_name(&file.text, &folder))
            }
            _ => file.placed_name().to_owned(),
        }
    }

    /// The file's own extension where it is one of this language's, and else the usual one.
    fn extension_for(&self, file: &SourceFile) -> &str {
        let own = file
            .path()
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let known = self.extensions();
        let extension = known.iter().find(|known| **known == own).or(known.first());
        extension.map_or("", String::as_str)
    }

    /// What `staged` can share with other programs of this language.
    pub fn shared_work(&self, staged: &Staged) -> Option<SharedWork> {
        // Only of our own commands do we know that sharing changes nothing.
        if !self.has_stock_compiler || !self.flags().is_empty() {
            return None;
        }
        self.family().shared_work(staged)
    }

    /// Whether its run command needs `{main_class}`.
    pub fn starts_in_class(&self) -> bool {
        self.run().iter().any(|word| word.contains("{main_class}"))
    }

    /// What `{main_class}` stands for, once `staged` is compiled into `folder`. It is empty where
    /// the run command needs none.
    pub fn main_class(&self, staged: &Staged, folder: &Path) -> Result<String, NoMainClass> {
        if !self.starts_in_class() {
            return Ok(String::new());
        }
        jvm::main_class(folder, &staged.files[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Languages, built_in};

    fn stage(language: &Language, name: &str, text: &str) -> Staged {
        let compiler = language.compile().first().map(Path::new);
        language.stage(&[SourceFile::unit(name, text)], compiler)
    }

    #[test]
    fn a_file_gets_the_name_that_its_compiler_needs() {
        for (language, name, text, staged) in [
            ("python", "src/random.PY", "", "src/gradekit_entry.py"),
            ("javascript", "a.mjs", "", "gradekit_entry.mjs"),
            ("go", "a.txt", "", "gradekit_entry.go"),
            (
                "java",
                "1.java",
                "public class Sum {}",
                "gradekit_entry_0/Sum.java",
            ),
            ("c", "a b.c", "", "a b.c"),
        ] {
            assert_eq!(stage(&built_in(language), name, text).files[0].name, staged);
        }
    }

    #[test]
    fn only_a_real_coding_line_is_rewritten() {
        let mut languages = Languages::built_in();
        languages.apply("own", &toml::from_str("run = ['own']").unwrap());
        let define = "#include <stdio.h>\n#define MSG \"decoding: failed\"";
        for (language, text, rewritten) in [
            (
                "python",
                "#!/bin/python\n# coding=cp949\n",
                Some("#!/bin/python\n# coding=utf-8\n"),
            ),
            ("python", "\n\n# coding: cp949", None),
            ("python", "s = '''\n# coding: cp949'''", None),
            ("python", "s = 1 # coding: cp949", None),
            ("own", "# coding: cp949", Some("# coding: utf-8")),
            ("own", define, None),
            ("c", define, None),
        ] {
            let staged = stage(languages.get(language).unwrap(), "a", text);
            assert_eq!(staged.files[0].text, rewritten.unwrap_or(text));
        }
    }

    #[test]
    fn visual_studios_functions_are_supplied_unless_the_source_sees_to_them() {
        for (text, is_supplied) in [
            ("scanf_s(f, &a);", true),
            ("#define scanf_s scanf\nscanf_s(f, &a);", false),
            ("#ifdef _MSC_VER\nscanf_s(f, &a);\n#endif", false),
            ("scanf(f, &a);", false),
        ] {
            let staged = stage(&built_in("c"), "a.c", text);
            assert_eq!(
                staged.compile.contains(&"-include".into()),
                is_supplied,
                "{text}"
            );
        }
    }

    #[test]
    fn work_is_shared_only_where_it_changes_nothing() {
        let everything = "// a\n#include <bits/stdc++.h>\n";
        for (language, text, is_shared) in [
            ("cpp", everything, true),
            ("cpp", "#define int long\n#include <bits/stdc++.h>", false),
            ("cpp", "#include <bits/stdc++.h>\n__int64 a;", false),
            ("c", everything, false),
            ("java", "class A {}", true),
            ("kotlin", "fun main() {}", false),
        ] {
            let language = built_in(language);
            let staged = stage(&language, "a", text);
            assert_eq!(language.shared_work(&staged).is_some(), is_shared, "{text}");
        }
    }
}
