//! The system calls that a sandboxed program may not make, as seccomp filters.
//!
//! A call of another architecture, such as a 32-bit one, kills the program.

use std::collections::BTreeMap;
use std::env::consts::ARCH;

use libc::c_int;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

use crate::referee::process::limits::ProcessLimits;
use crate::referee::process::sandbox::{Purpose, Sandbox};

/// `fchmodat2`, on every architecture. Later calls have not been judged, and those of x32 have
/// higher numbers too.
const LAST_KNOWN_CALL: u32 = 452;
/// The `libc` crate lacks these two for some targets.
const F_SETSIG: c_int = 10;
const CLOSE_RANGE_UNSHARE: c_int = 2;

/// These reach past the sandbox or into another process, or open much of the kernel to attack.
const ALWAYS_MISSING: &[i64] = &[
    // Its flags are in memory, where a filter cannot read them. C libraries fall back on `clone`.
    libc::SYS_clone3,
    libc::SYS_unshare,
    libc::SYS_setns,
    // Keyrings outlast a sandbox.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // The kernel does this work in threads of its own, past the filter and on any core.
    libc::SYS_io_uring_setup,
    libc::SYS_io_setup,
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_fanotify_init,
    libc::SYS_syslog,
];

/// Each of these holds memory that `/proc` shows for no process.
const HIDING_MEMORY: &[i64] = &[
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    libc::SYS_inotify_init1,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_inotify_init,
];

/// The calls that send a signal, and which argument that is.
const SENDING_SIGNALS: [(i64, u8); 6] = [
    (libc::SYS_kill, 1),
    (libc::SYS_tkill, 1),
    (libc::SYS_tgkill, 2),
    (libc::SYS_rt_sigqueueinfo, 1),
    (libc::SYS_rt_tgsigqueueinfo, 2),
    (libc::SYS_pidfd_send_signal, 1),
];

/// An argument by its place, and what it is compared with.
type ArgumentTest = (u8, SeccompCmpOp, c_int);

/// Calls that get the same answer. Each has its cases, and a case holds if all its tests do.
#[derive(Default)]
struct Calls(BTreeMap<i64, Vec<Vec<ArgumentTest>>>);

#[derive(Default)]
struct Policy {
    /// These fail as on a kernel that lacks them, so that libraries try another way.
    missing: Calls,
    /// These fail as for a kind of file that they cannot take, so that libraries copy by hand.
    invalid: Calls,
    refused: Calls,
    /// These succeed and do nothing. Honest programs make them, and would stop at an error.
    ignored: Calls,
}

/// The seccomp filters for this sandbox and these limits, each as the bytes that the kernel takes.
pub(super) fn filters(
    sandbox: Sandbox,
    limits: &ProcessLimits,
) -> Result<Vec<Vec<u8>>, BackendError> {
    let mut policy = Policy::default();
    policy.keep_inside();
    if limits.cores.is_some() {
        // .NET sets the cores that it already has, and does not start if that fails.
        policy.ignored.add(libc::SYS_sched_setaffinity, []);
    }
    if sandbox.purpose == Purpose::Play {
        policy.keep_apart();
        if limits.freeze {
            policy.keep_frozen();
        }
        if limits.memory.is_some() {
            policy.keep_memory_in_sight();
        }
    }
    let mut programs = vec![
        [unknown_calls(), policy.missing.compile(libc::ENOSYS)?].concat(),
        policy.refused.compile(libc::EPERM)?,
    ];
    for (calls, errno) in [(policy.invalid, libc::EINVAL), (policy.ignored, 0)] {
        if !calls.0.is_empty() {
            programs.push(calls.compile(errno)?);
        }
    }
    Ok(programs.iter().map(|program| to_bytes(program)).collect())
}

impl Policy {
    /// Forbids the calls that reach out of the sandbox.
    fn keep_inside(&mut self) {
        for &call in ALWAYS_MISSING {
            self.missing.add(call, []);
        }
        self.refused.add(libc::SYS_clone, [has_flags(0, libc::CLONE_NEWUSER)]);
        // Some other families, such as a virtual machine's, know nothing of namespaces.
        let families = [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK];
        self.refused.add(libc::SYS_socket, families.map(|family| (0, Ne, family)));
        self.refused.add(libc::SYS_socketpair, [(0, Ne, libc::AF_UNIX)]);
        // A lease on a file that all sandboxes show would make the others wait to open it.
        for command in [libc::F_SETLEASE, libc::F_NOTIFY] {
            self.refused.add(libc::SYS_fcntl, [(1, Eq, command)]);
        }
    }

    /// Makes locks do nothing, since one on a file that all sandboxes show is seen by all of them.
    fn keep_apart(&mut self) {
        self.ignored.add(libc::SYS_flock, []);
        for command in [libc::F_SETLK, libc::F_SETLKW, libc::F_OFD_SETLK, libc::F_OFD_SETLKW] {
            self.ignored.add(libc::SYS_fcntl, [(1, Eq, command)]);
        }
    }

    /// Forbids every way to have SIGCONT sent, which alone wakes a stopped process.
    fn keep_frozen(&mut self) {
        for (call, place) in SENDING_SIGNALS {
            self.refused.add(call, [(place, Eq, libc::SIGCONT)]);
        }
        // These two name their signal in memory.
        self.missing.add(libc::SYS_timer_create, []);
        self.missing.add(libc::SYS_mq_notify, []);
        // These choose a signal for later: when a file is ready, a parent ends, or a child does.
        self.refused.add(libc::SYS_fcntl, [(1, Eq, F_SETSIG), (2, Eq, libc::SIGCONT)]);
        let parents_end = [(0, Eq, libc::PR_SET_PDEATHSIG), (1, Eq, libc::SIGCONT)];
        self.refused.add(libc::SYS_prctl, parents_end);
        // The low byte of the flags is the signal for the child's end.
        self.refused.add(libc::SYS_clone, [(0, MaskedEq(0xff), libc::SIGCONT)]);
        // The kernel wakes a group that is orphaned, and a session that loses its terminal.
        // Besides, one signal to the only group stops even a child that is being forked.
        self.ignored.add(libc::SYS_setpgid, []);
        self.ignored.add(libc::SYS_setsid, []);
    }

    /// Forbids the ways to hold memory that the watchdog cannot count.
    fn keep_memory_in_sight(&mut self) {
        for &call in HIDING_MEMORY {
            self.missing.add(call, []);
        }
        // These let a byte in a pipe or a socket keep a whole page.
        for call in [libc::SYS_vmsplice, libc::SYS_splice, libc::SYS_sendfile] {
            self.invalid.add(call, []);
        }
        // Such pages stay when they are unmapped. Those of a file do too, but its folder counts them.
        let shared_without_file = has_flags(3, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
        self.refused.add(libc::SYS_mmap, [shared_without_file]);
        // Pipes and sockets are counted at the size that they have by default. TCP's would grow.
        self.refused.add(libc::SYS_socket, [(0, Ne, libc::AF_UNIX)]);
        self.refused.add(libc::SYS_fcntl, [(1, Eq, libc::F_SETPIPE_SZ)]);
        let buffer_size = [(1, Eq, libc::SOL_SOCKET), (2, Eq, libc::SO_SNDBUF)];
        self.ignored.add(libc::SYS_setsockopt, buffer_size);
        // The open files of a process are read from one thread, so all threads must share them.
        let thread_and_files = MaskedEq(number(libc::CLONE_THREAD | libc::CLONE_FILES));
        self.refused.add(libc::SYS_clone, [(0, thread_and_files, libc::CLONE_THREAD)]);
        self.refused.add(libc::SYS_close_range, [has_flags(2, CLOSE_RANGE_UNSHARE)]);
    }
}

impl Calls {
    /// Adds the uses of a call that pass all these tests. With no tests, that is every use.
    fn add(&mut self, call: i64, tests: impl Into<Vec<ArgumentTest>>) {
        self.0.entry(call).or_default().push(tests.into());
    }

    /// A filter that answers these calls with `errno`, and allows all others.
    fn compile(self, errno: c_int) -> Result<BpfProgram, BackendError> {
        let mut rules = BTreeMap::new();
        for (call, cases) in self.0 {
            if cases.iter().any(Vec::is_empty) {
                // To `seccompiler`, no rules mean every use of the call.
                rules.insert(call, Vec::new());
            } else {
                rules.insert(call, cases.into_iter().map(rule).collect::<Result<_, _>>()?);
            }
        }
        let answer = SeccompAction::Errno(errno.cast_unsigned());
        SeccompFilter::new(rules, SeccompAction::Allow, answer, ARCH.try_into()?)?.try_into()
    }
}

/// A rule that holds if all the tests do. Only an argument's low half counts, as for the kernel.
fn rule(tests: Vec<ArgumentTest>) -> Result<SeccompRule, BackendError> {
    let mut conditions = Vec::new();
    for (place, comparison, value) in tests {
        let half = SeccompCmpArgLen::Dword;
        conditions.push(SeccompCondition::new(place, half, comparison, number(value))?);
    }
    SeccompRule::new(conditions)
}

/// A test that the argument at `place` has all these flags set.
fn has_flags(place: u8, flags: c_int) -> ArgumentTest {
    (place, MaskedEq(number(flags)), flags)
}

/// An argument's 32 bits as the `u64` that `seccompiler` takes, with no sign extended.
fn number(value: c_int) -> u64 {
    value.cast_unsigned().into()
}

/// The start of a filter that fails all calls past the last known. `seccompiler` has no ranges.
fn unknown_calls() -> BpfProgram {
    let instruction = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let missing = libc::SECCOMP_RET_ERRNO | libc::ENOSYS.cast_unsigned();
    vec![
        // The call's number is the first word of what a filter is given.
        instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        // If it is not past the last, the next instruction is skipped.
        instruction(libc::BPF_JMP | libc::BPF_JGT | libc::BPF_K, LAST_KNOWN_CALL, 1),
        instruction(libc::BPF_RET | libc::BPF_K, missing, 0),
    ]
}

/// A filter's instructions, laid out as the kernel's `struct sock_filter`.
fn to_bytes(program: &[sock_filter]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for instruction in program {
        bytes.extend(instruction.code.to_ne_bytes());
        bytes.extend([instruction.jt, instruction.jf]);
        bytes.extend(instruction.k.to_ne_bytes());
    }
    bytes
}
