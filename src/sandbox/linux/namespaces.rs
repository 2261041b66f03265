//! The namespaces of `full` isolation, and the small file system inside them.

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Range;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change,
    unmount,
};
use rustix::process::Pid;

use crate::files::make_folder;
use crate::model::Isolation;
use crate::sandbox::wire::Plan;
use crate::sandbox::{FOLDER_BYTES, NOBODY, sys};

pub const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];
const LINKS: [(&str, &str); 5] = [
    ("dev/fd", "/proc/self/fd"),
    ("dev/stdin", "/proc/self/fd/0"),
    ("dev/stdout", "/proc/self/fd/1"),
    ("dev/stderr", "/proc/self/fd/2"),
    ("dev/shm", "/tmp"),
];

fn refused(what: &str) -> impl Fn(io::Error) -> io::Error {
    move |cause| io::Error::other(format!("{what}: {cause}"))
}

/// The user or group ids that exist in our own namespace.
pub fn own_ids(map: &str) -> Vec<Range<u64>> {
    let lines = fs::read_to_string(format!("/proc/self/{map}"))
        .unwrap_or_else(|_| format!("0 0 {}", u32::MAX));
    let range = |line: &str| match line
        .split_whitespace()
        .flat_map(str::parse)
        .collect::<Vec<u64>>()[..]
    {
        [first, _, count] => Some(first..first + count),
        _ => None,
    };
    lines.lines().filter_map(range).collect()
}

pub fn fork(plan: &Plan) -> io::Result<Option<Pid>> {
    use libc::{CLONE_NEWIPC, CLONE_NEWNET, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWUSER};
    let (mut mapped, mut announce) = io::pipe()?;
    let namespaces = CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC;
    let Some(child) = sys::fork_into(namespaces).map_err(refused("namespaces are refused"))? else {
        drop(announce);
        return if mapped.read_exact(&mut [0]).is_ok() {
            Ok(None)
        } else {
            sys::exit(1)
        };
    };
    map_ids(child, plan.drops_root).map_err(refused("a user namespace cannot be set up"))?;
    announce.write_all(&[0])?;
    Ok(Some(child))
}

/// Root keeps every id, to reach toolchains and then become nobody. Anyone else has one id to
/// give, and is called nobody inside.
fn map_ids(child: Pid, drops_root: bool) -> io::Result<()> {
    let write =
        |name: &str, text: &str| fs::write(format!("/proc/{}/{name}", child.as_raw_pid()), text);
    if drops_root {
        let identity = |ids: &Range<u64>| format!("{0} {0} {1}\n", ids.start, ids.end - ids.start);
        return ["uid_map", "gid_map"].iter().try_for_each(|map| {
            write(map, &own_ids(map).iter().map(identity).collect::<String>())
        });
    }
    write("setgroups", "deny")?;
    write(
        "uid_map",
        &format!("{NOBODY} {} 1", rustix::process::geteuid().as_raw()),
    )?;
    write(
        "gid_map",
        &format!("{NOBODY} {} 1", rustix::process::getegid().as_raw()),
    )
}

/// Where the new file system is put together. Only our own mount namespace sees it there.
pub fn root(plan: &Plan) -> PathBuf {
    Path::new(&plan.spool).with_file_name("root")
}

/// Returns the folder that programs can write to, as it is reached before [`enter_file_system`].
pub fn build_file_system(plan: &Plan) -> io::Result<PathBuf> {
    if plan.level != Isolation::Full {
        return Ok(plan.folder.clone().into());
    }
    let root = root(plan);
    let folder = root.join("tmp");
    let build = || -> io::Result<()> {
        mount_change(
            "/",
            MountPropagationFlags::REC | MountPropagationFlags::PRIVATE,
        )?;
        mount_new("tmpfs", &root, "mode=755")?;
        mount_new(
            "tmpfs",
            &folder,
            &format!("mode=777,size={FOLDER_BYTES},nr_inodes=16384"),
        )?;
        mount_new("proc", &root.join("proc"), "")?;
        make_folder(&folder.join("work"), 0o777)?;
        for path in plan
            .visible
            .iter()
            .map(Path::new)
            .chain(DEVICES.map(Path::new))
        {
            show(path, &root.join(path.strip_prefix("/").unwrap_or(path)))?;
        }
        plan.program
            .iter()
            .try_for_each(|program| show(Path::new(program), &folder.join("program")))?;
        LINKS
            .iter()
            .try_for_each(|(link, target)| symlink(target, root.join(link)))?;
        sys::set_read_only(&root, true)?;
        sys::set_read_only(&folder, false)
    };
    build().map_err(refused("mounting in a namespace is refused"))?;
    Ok(folder)
}

fn mount_new(kind: &str, target: &Path, options: &str) -> io::Result<()> {
    fs::create_dir_all(target)?;
    Ok(mount(
        kind,
        target,
        kind,
        MountFlags::NOSUID | MountFlags::NODEV,
        &*CString::new(options)?,
    )?)
}

fn show(source: &Path, target: &Path) -> io::Result<()> {
    let kind = fs::symlink_metadata(source)?.file_type();
    fs::create_dir_all(if kind.is_dir() {
        target
    } else {
        target.parent().unwrap_or(target)
    })?;
    if kind.is_symlink() {
        return symlink(fs::read_link(source)?, target);
    }
    if !kind.is_dir() {
        File::create(target)?;
    }
    Ok(mount_bind_recursive(source, target)?)
}

/// After this, nothing else of the machine is mounted in the namespace.
pub fn enter_file_system(plan: &Plan) -> io::Result<()> {
    rustix::process::chdir(root(plan))?;
    rustix::process::pivot_root(".", ".")
        .map_err(io::Error::from)
        .map_err(refused("changing the root folder is refused"))?;
    unmount(".", UnmountFlags::DETACH)?;
    Ok(rustix::process::chdir("/")?)
}
