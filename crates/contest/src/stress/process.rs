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

    /// The child joins the job just after it starts, so what it starts in that instant is missed.
    #[cfg(windows)]
    pub fn start(command: &mut Command) -> io::Result<Self> {
        use std::os::windows::io::AsRawHandle;
        use win32job::{ExtendedLimitInfo, Job};

        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut process = Self { child: command.spawn()?, job };
        match process.job.assign_process(process.child.as_raw_handle() as isize) {
            // A child that has already exited cannot join.
            Err(error) if process.child.try_wait()?.is_none() => Err(error.into()),
            _ => Ok(process),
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
