// SHIM: goes when `problem` uses the types of `protocol`.

use crate::problem::ScoreUnit as ProblemUnit;
use crate::problem::settings::Protocol as ProblemProtocol;
use crate::protocol::{Protocol, ScoreUnit};

pub fn protocol(protocol: ProblemProtocol) -> Protocol {
    match protocol {
        ProblemProtocol::Testlib => Protocol::Testlib,
        ProblemProtocol::Kattis => Protocol::Kattis,
        ProblemProtocol::Boj => Protocol::Boj,
        ProblemProtocol::Cms => Protocol::Cms,
    }
}

pub fn unit(unit: ProblemUnit) -> ScoreUnit {
    match unit {
        ProblemUnit::Share => ScoreUnit::Share,
        ProblemUnit::Percent => ScoreUnit::Percent,
        ProblemUnit::Points => ScoreUnit::Points,
        ProblemUnit::RequiredPoints => ScoreUnit::RequiredPoints,
        ProblemUnit::Forbidden => ScoreUnit::Forbidden,
    }
}
