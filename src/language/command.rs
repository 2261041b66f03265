//! A language's compile command, with what a course has added to it.

use super::Language;

impl Language {
    /// The arguments that a course adds to the compile command.
    pub fn flags(&self) -> &[String] {
        self.table.flags.as_deref().unwrap_or_default()
    }

    /// Whether the `static` key means anything for it.
    pub fn can_link_statically(&self) -> bool {
        self.family().static_flag().is_some()
    }

    /// The compile command with the keys `flags` and `static` worked in.
    pub(super) fn whole_compile_command(&self) -> Vec<String> {
        let mut command = self.compile().to_vec();
        if command.is_empty() {
            return command;
        }
        let family = self.family();
        let place = family.place_of_flags(&command).max(1);
        command.splice(place..place, self.flags().iter().cloned());
        if let Some(flag) = family.static_flag() {
            let has_flag = command.iter().any(|word| word == flag);
            match self.table.is_static {
                Some(true) if !has_flag => command.push(flag.to_owned()),
                Some(false) => command.retain(|word| word != flag),
                _ => {}
            }
        }
        command
    }

    /// The flag for static linking, where it may be left out because no course asked for it.
    pub fn optional_static_flag(&self) -> Option<&'static str> {
        let flag = self.family().static_flag()?;
        let is_chosen =
            self.table.is_static.is_some() || self.flags().iter().any(|word| word == flag);
        (self.has_stock_compiler && !is_chosen).then_some(flag)
    }

    /// Commands to use in place of a built-in one that is not installed, the likeliest first.
    pub fn stand_ins(&self, command: &str) -> &'static [&'static str] {
        if self.has_stock_compiler {
            self.family().stand_ins(command)
        } else {
            &[]
        }
    }

    /// The language as its `probe` is compiled. That tries out the toolchain, and need not be
    /// written in the style that a course's flags demand.
    pub fn for_probe(&self) -> Self {
        let mut language = self.clone();
        if self.has_stock_compiler
            && let Some(flags) = &mut language.table.flags
            && let Some(quiet) = self.family().quiet_flag()
            && !flags.iter().any(|flag| flag == quiet)
        {
            flags.push(quiet.to_owned());
        }
        language
    }
}

#[cfg(test)]
mod tests {
    use crate::language::{Language, Languages};

    fn changed(name: &str, table: &str) -> Language {
        let mut languages = Languages::built_in();
        languages.apply(name, &toml::from_str(table).unwrap());
        languages.get(name).unwrap().clone()
    }

    #[test]
    fn flags_stand_where_their_compiler_reads_them() {
        for (name, part) in [
            ("c", "{sources} -lm -flag"),
            ("go", "-flag {sources}"),
            ("rust", "-flag {entry}"),
            ("python", "-flag -c"),
        ] {
            let command = changed(name, "flags = ['-flag']").whole_compile_command();
            assert!(command.join(" ").contains(part), "{command:?}");
        }
    }

    #[test]
    fn static_linking_is_optional_only_where_nobody_chose() {
        for (table, is_static, is_optional) in [
            ("", true, true),
            ("flags = ['-g']", true, true),
            ("static = true", true, false),
            ("static = false", false, false),
            ("flags = ['-static']", true, false),
            ("compile = ['cc', '-static']", true, false),
            ("compile = ['cc']\nstatic = true", true, false),
            ("compile = ['cc']", false, false),
        ] {
            let language = changed("c", table);
            let command = language.whole_compile_command();
            assert_eq!(command.contains(&"-static".into()), is_static, "{table}");
            let optional = language.optional_static_flag();
            assert_eq!(optional.is_some(), is_optional, "{table}");
        }
    }
}
