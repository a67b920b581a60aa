//! The margins of one table for one count of live beans, at a byte each.
//!
//! They are ordered by the front half's count, the back half's rank, the player to move and the
//! front half's rank. A *row* holds those that differ only in the last.

use std::ops::Range;

use memmap2::MmapMut;

use super::layout::{LayerLayout, MAX_LIVE};

/// From this size on, a layer gets pages of its own, and huge ones where the system has them.
const HUGE_PAGE: usize = 2 << 20;

pub(super) struct Layer {
    pub(super) rows: RowStarts,
    margins: Margins,
}

/// Where the rows for each count of the front half start.
#[derive(Clone, Copy)]
pub(super) struct RowStarts([u32; MAX_LIVE + 1]);

enum Margins {
    Small(Vec<i8>),
    Large(MmapMut),
}

impl Layer {
    /// A layer that is yet to be filled. None if it is too large, or the system refuses the memory.
    pub(super) fn new(layout: &LayerLayout, live: usize) -> Option<Layer> {
        let mut starts = [0; MAX_LIVE + 1];
        let mut entries = 0;
        for (count, start) in starts.iter_mut().enumerate().take(live + 1) {
            *start = u32::try_from(entries).ok()?;
            entries += 2 * layout.front.ways(count) * layout.back.ways(live - count);
        }
        if entries < HUGE_PAGE {
            return Some(Layer {
                rows: RowStarts(starts),
                margins: Margins::Small(vec![0; entries]),
            });
        }
        let map = MmapMut::map_anon(entries).ok()?;
        #[cfg(target_os = "linux")]
        if let Err(error) = map.advise(memmap2::Advice::HugePage) {
            log::debug!("no huge pages: {error}");
        }
        Some(Layer { rows: RowStarts(starts), margins: Margins::Large(map) })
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
        back: usize,
        player: usize,
    ) -> Range<usize> {
        let length = layout.front.ways(count);
        let start = self.0[count] as usize + (2 * back + player) * length;
        start..start + length
    }
}
