//! The settings of judges whose packages gradekit does not read.
//!
//! Their cases often look like plain pairs. Graded as such, they would lose their limits, checker
//! and scores without a word, so they are refused until a `problem.toml` says how to grade them.

use std::path::Path;

use super::{Contents, Layout, package};
use crate::error::{Result, refuse};
use crate::problem::settings::{Layers, PROBLEM_FILE};

/// How one judge's settings are told from other files.
struct Sign {
    judge: &'static str,
    file: &'static str,
    /// What the file must hold, as most of the names are common ones.
    pattern: &'static str,
    /// A folder that must be there too, where the content says too little.
    folder: Option<&'static str>,
}

const fn sign(judge: &'static str, file: &'static str, pattern: &'static str) -> Sign {
    Sign {
        judge,
        file,
        pattern,
        folder: None,
    }
}

const HYDRO: &str = r"^(checker_type|subtasks):|^cases:\s*-\s*(input|output):|^time: *.?[\d.]+m?s\b|^memory: *.?\d+(?i:[kmg]b?)\b|^type: *(interactive|submit_answer|objective|remote_judge)\b";
const LIMIT: &str = r"^(time_limits?|memory_limits?|scores):";

const SIGNS: &[Sign] = &[
    sign(
        "UOJ",
        "problem.conf",
        r"^\s*(use_builtin_judger|use_builtin_checker|n_tests)\s",
    ),
    sign("Hydro", "config.yaml", HYDRO),
    sign("Hydro", "testdata/config.yaml", HYDRO),
    sign(
        "SYZOJ",
        "data.yml",
        r"^(subtasks|inputFile|specialJudge|interactor):",
    ),
    sign(
        "Luogu",
        "config.yml",
        r"^\s+(timeLimit|memoryLimit|subtaskId):",
    ),
    sign("sinol (SIO2)", "config.yml", r"^sinol_\w+:"),
    Sign {
        folder: Some("in"),
        ..sign("sinol (SIO2)", "config.yml", LIMIT)
    },
    Sign {
        folder: Some("prog"),
        ..sign("sinol (SIO2)", "config.yml", LIMIT)
    },
    sign(
        "TPS",
        "problem.json",
        r#""(type|task_type)"\s*:\s*"(Batch|Communication|OutputOnly|TwoSteps)""#,
    ),
    sign("QDUOJ", "problem.json", r#""test_case_score"\s*:"#),
    sign(
        "ejudge",
        "problem.cfg",
        r"^\s*(\[problem\]|(short_name|long_name|test_sfx|test_pat|standard_checker)\s*=)",
    ),
    sign(
        "task-maker",
        "gen/cases.gen",
        r"^\s*:\s*(GEN|SUBTASK|COPY|RUN)\b",
    ),
    sign(
        "task-maker",
        "task.toml",
        r"^\s*(time_limit|memory_limit)\s*=",
    ),
    sign("Terry", "task.yaml", r"^max_score:"),
    sign("Pisek", "config", r"^\[tasks?\]"),
    sign("Rime", "PROBLEM", r"^problem\("),
];

pub struct Foreign;

impl Layout for Foreign {
    fn recognises(&self, root: &Path, _layers: &Layers) -> bool {
        !root.join(PROBLEM_FILE).exists() && sign_in(root).is_some()
    }

    fn marks_problem(&self, folder: &Path) -> bool {
        sign_in(folder).is_some()
    }

    fn is_package(&self) -> bool {
        true
    }

    fn read(&self, root: &Path, _layers: &Layers) -> Result<Contents> {
        let Some(sign) = sign_in(root) else {
            refuse!(
                "{} changed while gradekit was running; run the command again",
                root.display()
            );
        };
        refuse!(
            "{} holds settings for {}, which gradekit does not read; to grade the cases without them, give the limits, checker and groups in {}",
            root.join(sign.file).display(),
            sign.judge,
            root.join(PROBLEM_FILE).display()
        )
    }
}

fn sign_in(root: &Path) -> Option<&'static Sign> {
    SIGNS.iter().find(|sign| {
        sign.folder.is_none_or(|folder| root.join(folder).is_dir())
            && package::shows(&root.join(sign.file), sign.pattern)
    })
}
