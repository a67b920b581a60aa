//! The frames that one thread has lately put aside.
//!
//! The search often comes back to a node soon after it has left it. A frame from the shelf spares it
//! playing the node's moves again, and asking the tables and the guide about each.

use super::open_move::OpenMove;
use super::state::Frame;
use crate::io::place_of_hash;

/// A larger shelf falls out of the processor's cache, and is no quicker.
const MOST_FRAMES: usize = 8192;
/// The shelf starts with this many places, and grows by this factor. So a short search pays little.
const GROWTH: usize = 16;

/// Frames are in boxes, so that one changes places with another by its pointer alone.
pub(crate) struct Shelf {
    places: Vec<Option<Box<Frame>>>,
    most_places: usize,
    /// How many frames have been put here.
    puts: usize,
}

impl Shelf {
    /// An empty shelf, which may grow to take about `bytes`.
    pub(crate) fn new(bytes: usize) -> Shelf {
        let most_places = (bytes / size_of::<Frame>()).clamp(1, MOST_FRAMES);
        Shelf { places: Vec::new(), most_places, puts: 0 }
    }

    /// Keeps the `frame`, and leaves a spare one in its stead.
    #[inline(always)]
    pub(crate) fn put(&mut self, frame: &mut Box<Frame>) {
        self.puts += 1;
        if self.puts > self.places.len() && self.places.len() < self.most_places {
            self.grow();
        }
        let place = place_of_hash(frame.goal_hash(), self.places.len());
        std::mem::swap(frame, self.places[place].get_or_insert_default());
    }

    /// Swaps a `spare` frame for that of the goal after the move `from`. Returns `false`, and
    /// changes nothing, if the shelf does not have it.
    #[inline(always)]
    pub(crate) fn take(&mut self, from: &OpenMove, spare: &mut Box<Frame>) -> bool {
        let place = place_of_hash(from.goal_hash(), self.places.len());
        let Some(Some(frame)) = self.places.get_mut(place) else { return false };
        if !frame.is_open_after(from) {
            return false;
        }
        spare.open.clear();
        std::mem::swap(frame, spare);
        true
    }

    /// Adds places. The frames that are there are then in the wrong ones, and become spares.
    #[cold]
    fn grow(&mut self) {
        let places = (self.places.len().max(1) * GROWTH).min(self.most_places);
        self.places.resize_with(places, || None);
    }
}
