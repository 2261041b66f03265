//! How much isolation the user asks for, and how much the machine gives.

use clap::ValueEnum;

use crate::error::Result;
use crate::model::Isolation;

// The comments on the variants are the help of `--isolation`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Policy {
    /// The best that this machine gives, with a warning below `full`
    #[default]
    Auto,
    /// Stop unless files and network are shut off
    Required,
    /// Landlock and seccomp without namespaces
    Partial,
    /// Only the limits
    None,
}

/// The isolation that programs get here.
#[derive(Debug, Clone)]
pub struct Protection {
    pub level: Isolation,
    pub shuts_off_files_and_network: bool,
    /// What `partial` leaves open.
    pub gaps: Vec<String>,
    /// Why the level is not `full`.
    pub obstacle: Option<String>,
}

/// What the level `partial` achieves, which depends on the kernel.
#[derive(Debug, Default)]
pub struct PartialIsolation {
    pub shuts_off_files_and_network: bool,
    pub gaps: Vec<String>,
}

impl Protection {
    /// The best level that `policy` allows and that `try_level` can set up.
    pub(super) fn find(
        policy: Policy,
        try_level: impl Fn(Isolation) -> Result<()>,
        partial: impl FnOnce() -> PartialIsolation,
    ) -> Self {
        let obstacle = match policy {
            Policy::None => return Self::none(None),
            Policy::Partial => None,
            Policy::Auto | Policy::Required => match try_level(Isolation::Full) {
                Ok(()) => return Self::full(),
                Err(error) => Some(error.to_string()),
            },
        };
        match try_level(Isolation::Partial) {
            Ok(()) => Self::partial(partial(), obstacle),
            Err(error) => Self::none(obstacle.or(Some(error.to_string()))),
        }
    }

    fn full() -> Self {
        Self {
            level: Isolation::Full,
            shuts_off_files_and_network: true,
            gaps: Vec::new(),
            obstacle: None,
        }
    }

    fn partial(achieved: PartialIsolation, obstacle: Option<String>) -> Self {
        Self {
            level: Isolation::Partial,
            shuts_off_files_and_network: achieved.shuts_off_files_and_network,
            gaps: achieved.gaps,
            obstacle,
        }
    }

    fn none(obstacle: Option<String>) -> Self {
        Self {
            level: Isolation::None,
            shuts_off_files_and_network: false,
            gaps: Vec::new(),
            obstacle,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    /// What `policy` gets on a machine that gives `best` and every level below it.
    fn found(policy: Policy, best: Isolation) -> Protection {
        let try_level = |level: Isolation| {
            if level <= best {
                Ok(())
            } else {
                Err(Error::internal(format!("no {}", level.name())))
            }
        };
        Protection::find(policy, try_level, PartialIsolation::default)
    }

    #[test]
    fn the_level_is_the_best_that_policy_and_machine_allow() {
        for (policy, best, level) in [
            (Policy::Auto, Isolation::Full, Isolation::Full),
            (Policy::Auto, Isolation::Partial, Isolation::Partial),
            (Policy::Required, Isolation::None, Isolation::None),
            (Policy::Partial, Isolation::Full, Isolation::Partial),
            (Policy::None, Isolation::Full, Isolation::None),
        ] {
            assert_eq!(found(policy, best).level, level, "{policy:?} on {best:?}");
        }
    }

    #[test]
    fn the_obstacle_is_the_first_failure() {
        for (policy, best, obstacle) in [
            (Policy::Auto, Isolation::Full, None),
            (Policy::Auto, Isolation::None, Some("no full")),
            (Policy::Partial, Isolation::None, Some("no partial")),
            (Policy::None, Isolation::None, None),
        ] {
            let protection = found(policy, best);
            assert_eq!(protection.obstacle.as_deref(), obstacle, "{policy:?}");
        }
    }
}
