//! Large zeroed tables, which are refused with an error when the machine cannot hold them.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::{MmapMut, MmapRaw};

#[derive(Debug, thiserror::Error)]
#[error("a table of {} MiB does not fit in the free memory", .bytes >> 20)]
pub(crate) struct OutOfMemory {
    bytes: u64,
}

/// Words that start at zero and on a page boundary. A page costs nothing until it is used.
pub(crate) struct Words(MmapRaw);

impl Words {
    /// Reserves a table of `bytes` bytes. It does not ask whether so much is free: the owner of
    /// several tables calls [`check_fits`] first, for all of them at once.
    pub(crate) fn new(bytes: u64) -> Result<Words, OutOfMemory> {
        let size = usize::try_from(bytes).map_err(|_| OutOfMemory { bytes })?;
        let map = MmapMut::map_anon(size).map_err(|_| OutOfMemory { bytes })?;
        Ok(Words(map.into()))
    }

    /// Asks for huge pages, where the system has them, for all but the first `bytes`.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub(crate) fn prefer_huge_pages_after(&self, bytes: usize) {
        #[cfg(target_os = "linux")]
        if let Some(rest @ 1..) = self.0.len().checked_sub(bytes)
            && let Err(error) = self.0.advise_range(memmap2::Advice::HugePage, bytes, rest)
        {
            log::debug!("no huge pages: {error}");
        }
    }

    /// Takes every page now, as huge pages where the system has them.
    ///
    /// Huge pages are faster, but the first use of one can stall for milliseconds, which must not
    /// happen on the clock.
    pub(crate) fn warm(&self) {
        const WORDS_IN_PAGE: usize = 512;
        self.prefer_huge_pages_after(0);
        for word in self.iter().step_by(WORDS_IN_PAGE) {
            // A write that changes nothing.
            word.fetch_add(std::hint::black_box(0), Ordering::Relaxed);
        }
    }
}

impl Deref for Words {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is ours alone, writable, page-aligned and zeroed, lives as long as
        // `self`, and is reached only through these atomics.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / 8) }
    }
}

/// Refuses more memory than is free. The system itself would promise it, and then kill the process
/// that takes it at its word.
pub(crate) fn check_fits(bytes: u64) -> Result<(), OutOfMemory> {
    match free_bytes() {
        Some(free) if bytes > free => Err(OutOfMemory { bytes }),
        _ => Ok(()),
    }
}

/// The memory that is free, within a container's limit.
#[cfg(target_os = "linux")]
fn free_bytes() -> Option<u64> {
    use procfs::{Current, Meminfo};
    let on_machine = Meminfo::current().ok().and_then(|memory| memory.mem_available);
    [on_machine, room_in_container()].into_iter().flatten().min()
}

/// What a container's limit leaves for tables. `None` if there is no such limit.
#[cfg(target_os = "linux")]
fn room_in_container() -> Option<u64> {
    let process = procfs::process::Process::myself().ok()?;
    let procfs::ProcessCGroups(groups) = process.cgroups().ok()?;
    let limit = super::cgroup::memory_limit(&groups, "/sys/fs/cgroup".as_ref())?;
    // The rest of the program lives within the same limit, and is left a sixteenth and 16 MiB.
    let for_the_rest = limit / 16 + (16 << 20);
    Some(limit.saturating_sub(for_the_rest))
}

#[cfg(not(target_os = "linux"))]
fn free_bytes() -> Option<u64> {
    None
}

/// Maps a hash to an index below `length`. It takes the hash as a fraction of 2^64 and multiplies
/// `length` by that, which spares a division.
#[inline(always)]
pub(crate) fn place_of_hash(hash: u64, length: usize) -> usize {
    ((u128::from(hash) * length as u128) >> 64) as usize
}

/// Starts loading a word into the cache.
#[inline(always)]
pub(crate) fn prefetch(word: &AtomicU64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect but on timing, and every x86-64 processor has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(word.as_ptr().cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no effect but on timing, and every AArch64 processor has it.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) word.as_ptr(), options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = word;
}
