//! The margins of one table for one count of live beans, at a byte each.
//!
//! They are ordered by the front half's count, the back half's rank, the player to move and the
//! front half's rank. A *row* holds those that differ only in the last.

use std::ops::Range;

use memmap2::MmapMut;

use super::layout::{LayerLayout, MAX_LIVE};
use crate::io::check_fits;

/// From this size on, a layer gets pages of its own, which go back to the system when it is dropped.
/// The heap would keep them.
const OWN_PAGES: usize = 64 << 10;
/// From this size on, they are huge ones where the system has them.
const HUGE_PAGE: usize = 2 << 20;

pub(super) struct Layer {
    pub(super) rows: RowStarts,
    margins: Margins,
}

/// Where the rows for each count of the front half start.
#[derive(Clone, Copy)]
pub(super) struct RowStarts {
    by_count: [u32; MAX_LIVE + 1],
}

enum Margins {
    Small(Vec<i8>),
    Large(MmapMut),
}

impl Margins {
    /// None if the system refuses the memory.
    fn zeroed(entries: usize) -> Option<Margins> {
        if entries < OWN_PAGES {
            return Some(Margins::Small(vec![0; entries]));
        }
        if entries >= HUGE_PAGE {
            // A system may grant pages that it lacks, and kill the program when they are written.
            check_fits(entries as u64).ok()?;
        }
        let map = MmapMut::map_anon(entries).ok()?;
        #[cfg(target_os = "linux")]
        if entries >= HUGE_PAGE
            && let Err(error) = map.advise(memmap2::Advice::HugePage)
        {
            log::debug!("no huge pages: {error}");
        }
        Some(Margins::Large(map))
    }
}

impl Layer {
    /// A layer that is yet to be filled. None if it is too large, or the system refuses the memory.
    pub(super) fn new(layout: &LayerLayout, live: usize) -> Option<Layer> {
        let mut by_count = [0; MAX_LIVE + 1];
        let mut entries = 0;
        for (count, start) in by_count[..=live].iter_mut().enumerate() {
            *start = u32::try_from(entries).ok()?;
            entries += layout.entries_with(count, live - count);
        }
        Some(Layer { rows: RowStarts { by_count }, margins: Margins::zeroed(entries)? })
    }

    #[inline(always)]
    pub(super) fn margins(&self) -> &[i8] {
        match &self.margins {
            Margins::Small(margins) => margins,
            Margins::Large(map) => bytemuck::cast_slice(map),
        }
    }

    pub(super) fn margins_mut(&mut self) -> &mut [i8] {
        match &mut self.margins {
            Margins::Small(margins) => margins,
            Margins::Large(map) => bytemuck::cast_slice_mut(map),
        }
    }
}

impl RowStarts {
    /// The row for a `count` of beans in the front half, a rank of the back half, and a player.
    #[inline(always)]
    pub(super) fn row(
        &self,
        layout: &LayerLayout,
        count: usize,
        back_rank: usize,
        player: usize,
    ) -> Range<usize> {
        let length = layout.front.ways(count);
        let rows_before = 2 * back_rank + player;
        let start = self.by_count[count] as usize + rows_before * length;
        start..start + length
    }
}
