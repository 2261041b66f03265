//! Second chances for sources that do not compile here, though they did for their author.

use super::choose::is_helper;
use super::{Sources, code};

impl Sources {
    /// With plain spaces for the look-alikes that web pages leave, and with `#include`s spelled as
    /// their files are, which Windows and macOS do not require. `None` if that changes nothing.
    pub fn respelled(&self) -> Option<Self> {
        let mut plain = self.clone();
        for file in &mut plain.files {
            file.text = file
                .text
                .replace(['\u{a0}', '\u{3000}'], " ")
                .replace(['\u{200b}', '\u{feff}'], "");
            let written = code::includes(&file.text).filter_map(|path| path.rsplit('/').next());
            for written in Vec::from_iter(written.map(str::to_owned)) {
                let names = || self.files.iter().map(|header| header.base_name());
                if let Some(real) = names().find(|name| name.eq_ignore_ascii_case(&written))
                    && names().all(|name| name != written)
                {
                    file.text = file
                        .text
                        .replace(&format!("{written}\""), &format!("{real}\""));
                }
            }
        }
        (plain.files != self.files).then_some(plain)
    }

    /// Without the units that nothing leads to, such as a broken draft, which an IDE passes over.
    /// `None` if there are none.
    pub fn without_drafts(&self) -> Option<Self> {
        let mut lean = self.clone();
        let mut drafts = Vec::from_iter(lean.files.extract_if(1.., |file| file.is_unit));
        let mut next = 0;
        while let Some(user) = lean.files.get(next).cloned() {
            lean.files
                .extend(drafts.extract_if(.., |file| is_helper(file, &user, &self.language)));
            next += 1;
        }
        (self.language.table.main.is_some() && !drafts.is_empty()).then_some(lean)
    }
}
