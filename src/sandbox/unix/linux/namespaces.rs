//! The namespaces of `full` isolation, and the small file system inside them.

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Range;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use libc::{CLONE_NEWIPC, CLONE_NEWNET, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWUSER};
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change,
    unmount,
};
use rustix::process::{Pid, getegid, geteuid};

use crate::files::make_folder;
use crate::sandbox::unix::wire::CellSetup;
use crate::sandbox::unix::{NOBODY, PRIVATE_FOLDER, folders};
use crate::sandbox::{FOLDER_BYTES, sys};

const NAMESPACES: i32 = CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC;
/// Each file in a program's folder takes memory of the kernel, even an empty one.
const MOST_FILES: u32 = 16_384;
/// The devices that a program can use, at every level.
pub const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];
/// The links that programs expect, and their targets.
const LINKS: [(&str, &str); 5] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/shm", PRIVATE_FOLDER),
];

/// Forks the supervisor as the first process of new namespaces. Returns its id in the keeper, and
/// `None` in the supervisor.
pub fn fork(setup: &CellSetup) -> io::Result<Option<Pid>> {
    let (mut go_reader, mut go_writer) = io::pipe()?;
    let forked = sys::linux::fork_into(NAMESPACES)
        .map_err(|cause| explained("namespaces are refused", &cause))?;
    let Some(supervisor) = forked else {
        // The supervisor has no user until the keeper has mapped one. Where that fails, the
        // keeper says why.
        drop(go_writer);
        if go_reader.read_exact(&mut [0]).is_err() {
            sys::exit(1);
        }
        return Ok(None);
    };
    map_ids(supervisor, setup.drops_root)
        .map_err(|cause| explained("a user namespace cannot be set up", &cause))?;
    go_writer.write_all(&[0])?;
    Ok(Some(supervisor))
}

/// Root keeps every id, to reach toolchains and then become nobody. Anyone else has one id to
/// give, and is called nobody inside.
fn map_ids(supervisor: Pid, drops_root: bool) -> io::Result<()> {
    let process = PathBuf::from(format!("/proc/{}", supervisor.as_raw_pid()));
    if drops_root {
        for map in ["uid_map", "gid_map"] {
            fs::write(process.join(map), identity_map(&own_ids(map)))?;
        }
        return Ok(());
    }
    let user = geteuid().as_raw();
    let group = getegid().as_raw();
    // The kernel lets an ordinary user map a group only after this.
    fs::write(process.join("setgroups"), "deny")?;
    fs::write(process.join("uid_map"), format!("{NOBODY} {user} 1"))?;
    fs::write(process.join("gid_map"), format!("{NOBODY} {group} 1"))
}

/// Whether this user exists in our own namespace.
pub fn has_user(user: u32) -> bool {
    let ranges = own_ids("uid_map");
    ranges.iter().any(|ids| ids.contains(&user.into()))
}

/// The ids that exist in our own namespace, by its `uid_map` or `gid_map`.
fn own_ids(map: &str) -> Vec<Range<u64>> {
    // A kernel without user namespaces has no such file, and every id.
    let lines = fs::read_to_string(format!("/proc/self/{map}"))
        .unwrap_or_else(|_| format!("0 0 {}", u32::MAX));
    let mut ranges = Vec::new();
    for line in lines.lines() {
        let numbers: Vec<u64> = line.split_whitespace().flat_map(str::parse).collect();
        if let [first_inside, _first_outside, count] = numbers[..] {
            ranges.push(first_inside..first_inside + count);
        }
    }
    ranges
}

/// The text of a map that gives these ids the same numbers inside as outside.
fn identity_map(ranges: &[Range<u64>]) -> String {
    ranges
        .iter()
        .map(|ids| format!("{0} {0} {1}\n", ids.start, ids.end - ids.start))
        .collect()
}

/// Where the new file system is put together. Only our own mount namespace sees it there.
pub fn new_root(setup: &CellSetup) -> PathBuf {
    Path::new(&setup.spool).with_file_name("root")
}

/// The folder that programs can write to, as it is reached before [`enter_file_system`].
pub fn new_folder(setup: &CellSetup) -> PathBuf {
    under(&new_root(setup), Path::new(PRIVATE_FOLDER))
}

/// Puts the new file system together, and returns [`new_folder`].
pub fn build_file_system(setup: &CellSetup) -> io::Result<PathBuf> {
    let folder = new_folder(setup);
    mount_all(setup, &new_root(setup), &folder)
        .map_err(|cause| explained("mounting in a namespace is refused", &cause))?;
    Ok(folder)
}

fn mount_all(setup: &CellSetup, root: &Path, folder: &Path) -> io::Result<()> {
    // None of the mounts below shows outside.
    let private = MountPropagationFlags::REC | MountPropagationFlags::PRIVATE;
    mount_change("/", private)?;

    let folder_options = format!("mode=777,size={FOLDER_BYTES},nr_inodes={MOST_FILES}");
    mount_new("tmpfs", root, "mode=755")?;
    mount_new("tmpfs", folder, &folder_options)?;
    mount_new("proc", &root.join("proc"), "")?;
    make_folder(&folder.join(folders::WORK), 0o777)?;

    let visible = setup.visible.iter().map(Path::new);
    for path in visible.chain(DEVICES.map(Path::new)) {
        show(path, &under(root, path))?;
    }
    if let Some(program) = &setup.program {
        show(Path::new(program), &folder.join(folders::PROGRAM))?;
    }
    for (link, target) in LINKS {
        symlink(target, under(root, Path::new(link)))?;
    }

    sys::linux::make_all_read_only(root)?;
    sys::linux::make_writable(folder)
}

/// Where the absolute `path` of the new file system lies while that is put together at `root`.
fn under(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

fn mount_new(kind: &str, target: &Path, options: &str) -> io::Result<()> {
    fs::create_dir_all(target)?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    let options = CString::new(options)?;
    Ok(mount(kind, target, kind, flags, options.as_c_str())?)
}

/// Makes `source` appear at `target`. A link is copied and not followed.
fn show(source: &Path, target: &Path) -> io::Result<()> {
    let kind = fs::symlink_metadata(source)?.file_type();
    if kind.is_dir() {
        fs::create_dir_all(target)?;
    } else {
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        if kind.is_symlink() {
            return symlink(fs::read_link(source)?, target);
        }
        File::create(target)?;
    }
    Ok(mount_bind_recursive(source, target)?)
}

/// Makes the new file system the root. After this, nothing else of the machine is mounted in the
/// namespace.
pub fn enter_file_system(setup: &CellSetup) -> io::Result<()> {
    rustix::process::chdir(new_root(setup))?;
    // This leaves the old root mounted on top of the new one, from where it is taken off.
    rustix::process::pivot_root(".", ".")
        .map_err(|cause| explained("changing the root folder is refused", &cause.into()))?;
    unmount(".", UnmountFlags::DETACH)?;
    Ok(rustix::process::chdir("/")?)
}

/// An error that says which step failed, for `gradekit doctor` to show.
fn explained(step: &str, cause: &io::Error) -> io::Error {
    io::Error::other(format!("{step}: {cause}"))
}
