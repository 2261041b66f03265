//! The date of a repository's last commit.
//!
//! A repository's own settings can make git run any command. So git is never shown the student's
//! `.git`, but a folder of ours that borrows only the commits and the branches from it.

use std::fs;

use std::path::Path;
use std::process::{Command, Stdio};

use jiff::Timestamp;
use tempfile::TempDir;

use super::hand_in::HandIn;
use crate::model::MB;
use crate::model::results::Moment;
use crate::os;
use crate::{files, text};

/// The parts of `.git` that hold data only.
const BORROWED: [&str; 3] = ["objects", "refs", "packed-refs"];

/// When the commit that is checked out was made, by the clock of whoever made it. `None` where the
/// hand-in is no clone on the disk, or git cannot read it.
pub fn commit_time(hand_in: &HandIn) -> Option<Moment> {
    let theirs = hand_in.folder.as_ref()?.join(".git").canonicalize().ok()?;
    let ours = without_settings(&theirs)?;
    let output = Command::new(which::which("git").ok()?)
        .args(["--no-replace-objects", "cat-file", "commit", "HEAD"])
        .env_clear()
        .env("GIT_DIR", ours.path())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .current_dir(ours.path())
        .stdin(Stdio::null())
        .output()
        .ok()?;
    committed_at(&text::decode(&output.stdout)).map(Moment::Exact)
}

fn without_settings(git_folder: &Path) -> Option<TempDir> {
    let ours = TempDir::new().ok()?;
    let head = files::read(&git_folder.join("HEAD"), MB).ok()?;
    fs::write(ours.path().join("HEAD"), head).ok()?;
    for name in BORROWED {
        os::link(&git_folder.join(name), &ours.path().join(name)).ok()?;
    }
    Some(ours)
}

/// From the header `committer NAME <EMAIL> SECONDS ZONE`.
fn committed_at(commit: &str) -> Option<Timestamp> {
    let mut headers = commit.lines().take_while(|line| !line.is_empty());
    let committer = headers.find(|line| line.starts_with("committer "))?;
    let seconds = committer.rsplit(' ').nth(1)?;
    Timestamp::from_second(seconds.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::super::receive;
    use super::*;

    fn git(folder: &Path, arguments: &str) {
        let status = Command::new("git")
            .args(["-c", "user.name=s", "-c", "user.email=s@example.org"])
            .args(arguments.split(' '))
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_COMMITTER_DATE", "2026-10-05T21:26:00+09:00")
            .current_dir(folder)
            .status();
        assert!(status.unwrap().success(), "git {arguments}");
    }

    #[test]
    fn a_clone_has_the_time_of_its_last_commit_and_its_settings_are_not_read() {
        let class = TempDir::new().unwrap();
        for student in ["student-01", "student-02"] {
            fs::create_dir_all(class.path().join(student).join("src")).unwrap();
            fs::write(class.path().join(student).join("src/a.c"), "").unwrap();
        }
        let clone = class.path().join("student-01");
        for arguments in ["init -q", "add .", "commit -q -m work", "gc -q"] {
            git(&clone, arguments);
        }
        // Git stops at settings that it cannot parse.
        fs::write(clone.join(".git/config"), "[").unwrap();

        let scratch = TempDir::new().unwrap();
        let intake = receive(class.path(), scratch.path(), &[], &[], None).unwrap();
        let times: Vec<_> = intake.hand_ins.iter().map(commit_time).collect();
        let expected = Moment::Exact("2026-10-05T12:26:00Z".parse().unwrap());
        assert_eq!(times, [Some(expected), None]);
    }
}
