//! What the trainer needs of anything that a net learns from.

use crate::engine::eval::net::inputs::Inputs;
use crate::engine::eval::net::weights::{OUTPUTS, bucket};
use crate::game::{FLAGS, Node};

/// A node, and what a net should make of it.
pub(super) trait Example {
    /// The outputs after so many are padding.
    const OUTPUTS_USED: usize;

    /// How wrong a net's outputs are.
    type Loss;

    fn node(&self) -> Node;

    /// The place of its rules in `RULE_SETS`.
    fn rule_set(&self) -> usize;

    fn inputs(&self) -> Inputs;

    /// The loss, and its gradient at each output.
    fn loss(&self, outputs: &[f32; OUTPUTS]) -> (Self::Loss, [f32; OUTPUTS]);

    #[inline(always)]
    fn bucket(&self) -> usize {
        bucket(self.node().live())
    }
}

/// Brings together the examples that use the same weights, which then stay in the cache.
pub(super) fn sort_for_cache(batch: &mut [impl Example]) {
    batch.sort_by_cached_key(|example| {
        let claims = example.node().board.words().map(|side| side & FLAGS);
        (example.bucket(), example.rule_set(), claims)
    });
}
