//! On Windows each child joins a job object of its own, and so does all that it starts. However we
//! die, the system closes our handle to the job, and that kills its processes.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{io, ptr, thread};

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

/// How long killed processes get to let go of their files.
const TIME_TO_END: Duration = Duration::from_secs(2);

/// Dropping it kills the job's processes.
pub(super) struct Guard {
    job: OwnedHandle,
}

impl Guard {
    /// Makes a job. The command's program then stands still until `watch` has put it in there.
    pub(super) fn prepare(command: &mut Command) -> io::Result<Guard> {
        // With a hidden console of its own, our Ctrl-C does not reach it and look like its crash.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW);
        // SAFETY: both arguments may be null, and the call returns a new handle.
        let job = unsafe { owned(CreateJobObjectW(ptr::null(), ptr::null())) }?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // A crash must end the program at once, and not wait in a dialog box.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: the handle is open, and `limits` has the type and the size that are named.
        check(unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(Guard { job })
    }

    /// No process leads a job.
    pub(super) fn leader(&self) -> Option<u32> {
        None
    }

    /// Takes charge of the child that the command has started, and lets it run.
    pub(super) fn watch(&self, child: &Child) -> io::Result<()> {
        let job = self.job.as_raw_handle();
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(job, child.as_raw_handle()) })?;
        for id in threads_of(child.id())? {
            // SAFETY: the call takes only numbers, and returns a new handle.
            let thread = unsafe { owned(OpenThread(THREAD_SUSPEND_RESUME, 0, id)) }?;
            // SAFETY: the handle is open.
            if unsafe { ResumeThread(thread.as_raw_handle()) } == u32::MAX {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(())
    }

    /// Windows has no signal that stops a program, so there is nothing to undo.
    pub(super) fn wake(&self, _living: Option<&Child>) {}

    fn has_processes(&self) -> bool {
        let mut counts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the handle is open, and `counts` has the type and the size that are named.
        let asked = check(unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut counts).cast(),
                size_of_val(&counts) as u32,
                ptr::null_mut(),
            )
        });
        asked.is_ok() && counts.ActiveProcesses > 0
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        // A folder cannot be removed while a process is still in it.
        let deadline = Instant::now() + TIME_TO_END;
        while self.has_processes() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Kills a process, and waits for its end.
pub(super) fn end(process: &mut Child) {
    let _ = process.kill();
    let _ = process.wait();
}

/// The ids of a process's threads. The standard library gives out no handle of a child's first.
fn threads_of(process: u32) -> io::Result<Vec<u32>> {
    // SAFETY: the call takes only numbers, and returns a new handle.
    let snapshot = unsafe { owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) }?;
    let size = size_of::<THREADENTRY32>() as u32;
    let mut entry = THREADENTRY32 { dwSize: size, ..THREADENTRY32::default() };
    let mut threads = Vec::new();
    // SAFETY: the handle is open, and `entry` holds its own size.
    let mut has_entry = unsafe { Thread32First(snapshot.as_raw_handle(), &raw mut entry) };
    while has_entry != 0 {
        if entry.th32OwnerProcessID == process {
            threads.push(entry.th32ThreadID);
        }
        entry.dwSize = size;
        // SAFETY: as above.
        has_entry = unsafe { Thread32Next(snapshot.as_raw_handle(), &raw mut entry) };
    }
    Ok(threads)
}

/// Takes ownership of a new handle, or fails if the call that was to make it did.
///
/// # Safety
///
/// `handle` must be what a call that makes a handle has just returned.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and nobody else has it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Turns the result of a Windows call, which is 0 for a failure, into the system's last error.
fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
