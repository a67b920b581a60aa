//! The flags that choose the rules, which most commands share.

use crate::rules::{Leftovers, Rules};

#[derive(clap::Args, Clone, Copy, Default)]
pub(super) struct RulesFlags {
    /// uncounted or owner [default: uncounted]
    #[arg(long)]
    leftovers: Option<Leftovers>,
}

impl RulesFlags {
    pub(super) fn rules(self) -> Rules {
        self.over(Rules::default())
    }

    /// `rules`, with the changes that the flags ask for.
    pub(super) fn over(self, rules: Rules) -> Rules {
        rules.with_leftovers(self.leftovers.unwrap_or(rules.leftovers))
    }
}
