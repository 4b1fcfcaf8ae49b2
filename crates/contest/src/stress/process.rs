//! A child process that takes all that it has started with it: by a process group on Unix, and by a job on Windows.

use std::io;
use std::process::{Child, Command};

/// Dropping it ends and reaps the child, and ends whatever the child started.
pub struct Process {
    pub child: Child,
    #[cfg(windows)]
    job: win32job::Job,
}

impl Process {
    #[cfg(unix)]
    pub fn start(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        Ok(Self { child: command.process_group(0).spawn()? })
    }

    /// The child is suspended until it has joined the job, so nothing that it starts is missed.
    #[cfg(windows)]
    #[allow(unsafe_code)]
    pub fn start(command: &mut Command) -> io::Result<Self> {
        use std::os::windows::io::{AsRawHandle, RawHandle};
        use std::os::windows::process::CommandExt;
        use win32job::{ExtendedLimitInfo, Job};

        const CREATE_SUSPENDED: u32 = 4;
        #[link(name = "ntdll")]
        unsafe extern "system" {
            fn NtResumeProcess(process: RawHandle) -> i32;
        }

        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let process = Self { child: command.creation_flags(CREATE_SUSPENDED).spawn()?, job };
        process.job.assign_process(process.child.as_raw_handle() as isize)?;
        // SAFETY: the handle stays open for as long as `process` lives.
        match unsafe { NtResumeProcess(process.child.as_raw_handle()) } {
            0.. => Ok(process),
            status => Err(io::Error::other(format!("Windows would not resume it (status {status:#x})"))),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Ok(group) = self.child.id().try_into() {
            let _ = nix::sys::signal::killpg(nix::unistd::Pid::from_raw(group), nix::sys::signal::SIGKILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
