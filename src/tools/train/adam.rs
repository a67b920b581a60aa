//! The optimiser, AdamW.

use bytemuck::{Pod, cast_slice_mut, zeroed_box};

const MEAN_KEPT: f32 = 0.9;
const SQUARE_KEPT: f32 = 0.999;
const WARM_UP_STEPS: f32 = 100.0;
/// Added to each gradient, so that the means of unused inputs never become subnormal and slow.
const FLOOR: f32 = 1e-12;

/// Keeps the step small where the gradient has always been about zero.
const EPSILON: f32 = 1e-4;

/// The optimiser of a model `M`, which is nothing but `f32` weights.
pub(super) struct Adam<M> {
    /// The gradient of the loss, summed since the last step.
    pub(super) gradient: Box<M>,
    /// The running means of the gradient, and of its square.
    mean: Box<M>,
    square: Box<M>,
    steps: i32,
    decay: f32,
    max_weight: f32,
}

impl<M: Pod> Adam<M> {
    /// At each step, weights shrink by `decay` times the rate, and are kept within ±`max_weight`.
    pub(super) fn new(decay: f32, max_weight: f32) -> Adam<M> {
        let gradient = zeroed_box();
        let mean = zeroed_box();
        let square = zeroed_box();
        Adam { gradient, mean, square, steps: 0, decay, max_weight }
    }

    /// Moves the model down the gradient, and clears the gradient.
    #[inline(always)]
    pub(super) fn step(&mut self, model: &mut M, rate: f32) {
        self.descend(model, rate, std::mem::take);
    }

    /// As `step`, but leaves the gradient for another optimiser.
    #[inline(always)]
    pub(super) fn step_and_keep(&mut self, model: &mut M, rate: f32) {
        self.descend(model, rate, |gradient| *gradient);
    }

    /// One step of AdamW. `read` gives each gradient, and may clear it.
    #[inline(always)]
    fn descend(&mut self, model: &mut M, rate: f32, read: impl Fn(&mut f32) -> f32) {
        self.steps += 1;
        let rate = rate * (self.steps as f32 / WARM_UP_STEPS).min(1.0);
        // The means start at zero, and this makes up for it.
        let bias_correction =
            (1.0 - SQUARE_KEPT.powi(self.steps)).sqrt() / (1.0 - MEAN_KEPT.powi(self.steps));
        let decay = self.decay;
        let most = self.max_weight;
        let moments = weights(&mut *self.mean).iter_mut().zip(weights(&mut *self.square));
        let pairs = weights(model).iter_mut().zip(weights(&mut *self.gradient));
        for ((weight, gradient), (mean, square)) in pairs.zip(moments) {
            let gradient = read(gradient) + FLOOR;
            *mean = MEAN_KEPT * *mean + (1.0 - MEAN_KEPT) * gradient;
            *square = SQUARE_KEPT * *square + (1.0 - SQUARE_KEPT) * gradient * gradient;
            let change = bias_correction * *mean / (square.sqrt() + EPSILON) + decay * *weight;
            *weight = (*weight - rate * change).clamp(-most, most);
        }
    }
}

/// All of a model's weights, as one list.
pub(super) fn weights(model: &mut impl Pod) -> &mut [f32] {
    cast_slice_mut(std::slice::from_mut(model))
}
