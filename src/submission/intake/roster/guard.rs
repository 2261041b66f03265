//! Nothing handed in earns a 0 only where that is sure. This says where it is not, and why.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::submission::intake::file_kind::{is_clutter, is_word_file};
use crate::submission::intake::hand_in::HandIn;
use crate::submission::intake::{Intake, troubles};
use crate::text;

/// A sentence names this many examples, and counts the rest.
const MOST_NAMES: usize = 3;

/// Why a student without a hand-in may have handed something in all the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    UnknownTeam,
    /// Only a name that is not the student's shows that Canvas's files are a group's.
    RosterWithoutNames,
    NotOnRoster,
    Ambiguous,
    Guessed,
    NobodysFile,
    SheetSaysSubmitted,
    ExtensionStillRuns,
    /// Others in the student's group handed in, but the group's work cannot be told.
    UnclearGroup,
}

impl Cause {
    /// Whether it could hide the work of any student at all.
    fn concerns_everybody(self) -> bool {
        !matches!(
            self,
            Self::SheetSaysSubmitted | Self::ExtensionStillRuns | Self::UnclearGroup
        )
    }

    /// For the student's own result, which names nobody else.
    fn doubt(self) -> &'static str {
        match self {
            Self::UnknownTeam => "no hand-in was found, but a team's members are not known",
            Self::RosterWithoutNames => "no hand-in was found, but some work may be a team's",
            Self::NotOnRoster | Self::Ambiguous | Self::Guessed | Self::NobodysFile => {
                "no hand-in was found, but some work has no sure owner"
            }
            Self::SheetSaysSubmitted => "no hand-in was found, but the LMS's sheet tells of one",
            Self::ExtensionStillRuns => "nothing is handed in yet, but the extension has not ended",
            Self::UnclearGroup => "no hand-in was found, but others in the group have one",
        }
    }

    /// For the TA, with the fix.
    fn question(self, names: &str) -> String {
        match self {
            Self::UnknownTeam => format!(
                "work seems to be from teams whose members are not known ({names}); \
                 give a roster with a `team` column that has these names"
            ),
            Self::RosterWithoutNames => format!(
                "Canvas's files ({names}) may be groups', which only the students' names would \
 show; give a roster that has them"
            ),
            Self::NotOnRoster => format!(
                "work matches nobody on the roster ({names}); rename it, add its student or a \
                 `team` column to the roster, or take it out of the download"
            ),
            Self::Ambiguous => format!(
                "the roster does not tell whose work this is ({names}); \
                 leave one hand-in for each student, with their id in its name"
            ),
            Self::Guessed => format!(
                "only a word of its name tells whose work this is ({names}); \
                 name it for its student alone"
            ),
            Self::NobodysFile => format!(
                "files belong to no student ({names}); \
                 rename them, give a --pattern, or take them out of the download"
            ),
            Self::SheetSaysSubmitted => format!(
                "the LMS's sheet says that students submitted whose work is not in the download \
                 ({names}); download it again, or set their `score` in adjustments.csv"
            ),
            Self::ExtensionStillRuns => {
                format!("extensions have not ended ({names}); download the work again after that")
            }
            Self::UnclearGroup => format!(
                "it is unclear whether groups handed in together ({names}); for teams, head the \
                 column `team` and leave one hand-in for each, and for sections, head it `section`"
            ),
        }
    }
}

/// Collects the causes for doubt, and then withholds the scores that they concern.
#[derive(Default)]
pub struct Guard {
    /// The names of the hand-ins, files, students or groups behind each cause.
    found: BTreeMap<Cause, BTreeSet<String>>,
    /// The causes that leave somebody without a score.
    in_effect: BTreeSet<Cause>,
}

impl Guard {
    /// Starts with the files that could be programs and that no student was given.
    pub fn of(intake: &Intake) -> Self {
        let with_owner: HashSet<String> = intake
            .hand_ins
            .iter()
            .flat_map(troubles)
            .map(|file| file.path)
            .collect();
        let mut guard = Self::default();
        for file in &intake.unassigned {
            let could_be_work = !is_clutter(&file.path) || is_word_file(&file.path);
            if could_be_work && !with_owner.contains(&file.path) {
                guard.record(Cause::NobodysFile, &file.path);
            }
        }
        guard
    }

    pub fn record(&mut self, cause: Cause, name: &str) {
        let names = self.found.entry(cause).or_default();
        names.insert(text::one_line(name));
    }

    /// Withholds one student's score for a cause of their own, which `name` is behind.
    pub fn withhold(&mut self, hand_in: &mut HandIn, cause: Cause, name: &str) {
        self.record(cause, name);
        self.in_effect.insert(cause);
        hand_in.doubt.get_or_insert(cause.doubt().to_owned());
    }

    /// Withholds the score of every empty hand-in if any work could be anybody's. Returns one
    /// sentence for each cause that costs somebody a score.
    pub fn finish(mut self, hand_ins: &mut [HandIn]) -> Vec<String> {
        let causes = self.found.keys().copied();
        let general: Vec<Cause> = causes.filter(|it| it.concerns_everybody()).collect();
        for hand_in in hand_ins {
            if let Some(first) = general.first()
                && hand_in.items.is_empty()
            {
                hand_in.doubt.get_or_insert(first.doubt().to_owned());
                self.in_effect.extend(&general);
            }
        }
        self.in_effect
            .iter()
            .map(|cause| cause.question(&text::some_of(&self.found[cause], MOST_NAMES)))
            .collect()
    }
}
