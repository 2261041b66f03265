//! Where compilers and interpreters find the packages that are installed for them. As in
//! `tooling`, that goes by a command's name.

use super::tooling::unversioned;

/// The folders whose entries are the packages of these commands. A relative one lies in the
/// command's installation, and `*` stands for any part of a name.
const FOLDERS: [(&[&str], &[&str]); 4] = [
    (
        &["python", "pypy"],
        &[
            "lib*/py*",
            "lib*/py*/*-packages",
            "local/lib*/py*/*-packages",
            "site-packages",
            // Homebrew keeps them outside the installation, so that they outlast an upgrade.
            "/opt/homebrew/lib/py*/site-packages",
        ],
    ),
    (
        &["node", "nodejs", "tsc"],
        &[
            "lib/node",
            "lib/node_modules",
            "lib/node_modules/@*",
            "lib/nodejs",
            "lib/*/nodejs",
            "share/nodejs",
            "share/nodejs/@*",
        ],
    ),
    (
        &["ruby"],
        &[
            "lib*/ruby/gems/*/specifications",
            "lib*/ruby/*_ruby",
            "lib*/ruby/*_ruby/*",
            "local/lib/site_ruby/*",
            "share/gems/specifications",
            "local/share/gems/specifications",
            "share/rubygems-integration/*/specifications",
            "/var/lib/gems/*/specifications",
        ],
    ),
    (
        &["gcc", "g++", "cc", "c++", "clang", "clang++"],
        &[
            "include",
            "/usr/include",
            "/usr/include/*-linux-*",
            "/usr/local/include",
        ],
    ),
];

/// Patterns for the package folders of the command with this file name, which may have a target in
/// front and a version behind, as `x86_64-linux-gnu-gcc-12` has.
pub fn folders(command: &str) -> &'static [&'static str] {
    for (commands, folders) in FOLDERS {
        if command
            .split('-')
            .any(|part| commands.contains(&unversioned(part)))
        {
            return folders;
        }
    }
    &[]
}

/// Whether an entry of this name comes and goes by itself, as programs run.
pub fn is_by_product(name: &str) -> bool {
    name == "__pycache__"
}
