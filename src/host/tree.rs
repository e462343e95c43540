//! A child process with all that it starts: a process group, or on Windows a job object.
//!
//! A terminal's Ctrl-C does not reach it, so it is told once, by us. It is not ended with us, for it has cleaning up to do.

use std::process::{Child, Command};

#[cfg(unix)]
pub struct Tree(libc::pid_t);

#[cfg(unix)]
impl Tree {
    pub fn spawn(command: &mut Command) -> std::io::Result<(Child, Self)> {
        let child = std::os::unix::process::CommandExt::process_group(command, 0).spawn()?;
        let group = Self(child.id() as libc::pid_t);
        Ok((child, group))
    }

    /// Only before the child has been waited for, after which its number may be another's.
    pub fn kill(&self) {
        // SAFETY: `killpg` takes no pointer.
        unsafe { libc::killpg(self.0, libc::SIGKILL) };
    }
}

#[cfg(windows)]
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};

#[cfg(windows)]
pub struct Tree(Option<OwnedHandle>);

#[cfg(windows)]
#[link(name = "kernel32")]
unsafe extern "system" {
    fn CreateJobObjectW(attributes: *const std::ffi::c_void, name: *const u16) -> HandleOrNull;
    fn AssignProcessToJobObject(job: RawHandle, process: RawHandle) -> i32;
    fn TerminateJobObject(job: RawHandle, exit_code: u32) -> i32;
}

#[cfg(windows)]
impl Tree {
    pub fn spawn(command: &mut Command) -> std::io::Result<(Child, Self)> {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let child = std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both pointers may be null, and the handle that comes back is ours alone.
        let job = OwnedHandle::try_from(unsafe { CreateJobObjectW(std::ptr::null(), std::ptr::null()) }).ok();
        // SAFETY: both handles are open.
        let job =
            job.filter(|job| unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) } != 0);
        Ok((child, Self(job)))
    }

    pub fn kill(&self) {
        if let Some(job) = &self.0 {
            // SAFETY: the handle is open.
            unsafe { TerminateJobObject(job.as_raw_handle(), 1) };
        }
    }
}
