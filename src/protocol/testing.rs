//! Short ways to write the rows of the protocols' tests.

use super::{Decision, Reply, ScoreUnit, Stakes};
use crate::model::Verdict;
use crate::model::results::Credit;

pub fn reply(exit_code: i32, stdout: &str, stderr: &str) -> Reply {
    Reply {
        exit_code,
        stdout: stdout.into(),
        stderr: stderr.into(),
        ..Reply::default()
    }
}

pub fn stakes(unit: ScoreUnit, max_points: Option<f64>) -> Stakes {
    Stakes {
        unit,
        max_points,
        is_pass_fail: false,
    }
}

pub fn partial(credit: Credit, message: &str) -> Decision {
    Decision::new(Verdict::Partial, Some(credit), message)
}
