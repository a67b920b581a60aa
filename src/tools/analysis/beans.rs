//! A score or a cost, which may be proved or only estimated.

use std::fmt::{self, Formatter};

use crate::engine::eval::BEAN;

#[derive(Clone, Copy)]
pub(crate) struct Beans {
    pub(crate) hundredths: i32,
    /// It is proved. A whole number of beans is then shown as one.
    pub(crate) exact: bool,
}

impl Beans {
    /// The same lead, as the other player sees it.
    pub(super) fn negated(self) -> Beans {
        Beans { hundredths: -self.hundredths, ..self }
    }
}

impl fmt::Display for Beans {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // A race's exact score is an average over the picks, and need not be whole.
        let digits = if self.exact && self.hundredths % BEAN == 0 { 0 } else { 2 };
        let beans = f64::from(self.hundredths) / f64::from(BEAN);
        let sign = if self.hundredths > 0 && f.sign_plus() { "+" } else { "" };
        f.pad(&format!("{sign}{beans:.digits$}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exact_whole_score_loses_its_decimals() {
        let scores = [(400, true), (-50, true), (133, true), (400, false)];
        let shown = scores.map(|(hundredths, exact)| format!("{:+}", Beans { hundredths, exact }));
        assert_eq!(shown, ["+4", "-0.50", "+1.33", "+4.00"]);
    }
}
