//! Ending a helper's descendants, and waiting for them.

use std::io;

use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpid};

use crate::sandbox::sys::{self, Reaped, Wait};
use crate::sandbox::unix::ThisKernel;
use crate::sandbox::unix::kernel::Kernel;

/// Waits for one child to end, and reaps it.
pub fn wait_for(child: Pid) -> io::Result<()> {
    rustix::io::retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()))?;
    Ok(())
}

/// Kills and reaps every descendant of this process. `group` is the program's process group.
pub fn kill_all(group: Option<Pid>, mut record: impl FnMut(Reaped)) {
    loop {
        // The usual program has left nothing, and then this one call is all.
        match sys::try_reap() {
            Wait::Ended(reaped) => record(reaped),
            Wait::NoChildren => break,
            Wait::Running => {
                // A process may fork while the others are killed, so this is done on every round.
                kill_group(group);
                if let Some(kill_descendants) = ThisKernel::KILL_DESCENDANTS {
                    kill_descendants();
                }
                if let Wait::Ended(reaped) = sys::reap() {
                    record(reaped);
                }
            }
        }
    }
    // Where orphans do not come back to us, the process group is all that leads to them.
    if ThisKernel::KILL_DESCENDANTS.is_none() {
        kill_group(group);
    }
}

fn kill_group(group: Option<Pid>) {
    if let Some(group) = group {
        // It fails where the group is empty already.
        let _ = kill_process_group(group, Signal::KILL);
    }
}
