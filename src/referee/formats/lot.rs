//! Draws by lot.

use rand::RngCore;
use rand_pcg::Pcg64;

/// The numbers below `count`, in an order that the seed and the stream fix for good.
///
/// A match must resume under a later version. PCG's numbers are fixed, and a library's shuffle is not.
pub(crate) fn by_lot(count: usize, seed: u64, stream: u64) -> Vec<usize> {
    let mut numbers = Pcg64::new(seed.into(), stream.into());
    let mut keyed = Vec::from_iter((0..count).map(|place| (numbers.next_u64(), place)));
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, place)| place).collect()
}
