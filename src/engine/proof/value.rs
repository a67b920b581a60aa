//! What has been proved of a final margin, as the JSON gives it.

use serde::Serialize;

use crate::engine::solver::Bounds;

/// What has been proved of p1's final margin.
#[derive(Serialize)]
pub(super) struct Value {
    pub(super) result: Option<String>,
    pub(super) margin: Option<i32>,
    pub(super) lower: i32,
    pub(super) upper: i32,
}

impl Value {
    pub(super) fn new(bounds: Bounds) -> Value {
        let Bounds { lower, upper } = bounds;
        let result = bounds.outcome().map(|outcome| outcome.to_string());
        Value { result, margin: bounds.exact(), lower, upper }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds { lower: self.lower, upper: self.upper }
    }
}
