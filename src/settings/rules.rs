//! The flags that choose the rules, which most commands share.

use std::path::Path;

use anyhow::ensure;

use crate::rules::{Leftovers, Rules};

#[derive(clap::Args, Clone, Copy, Default)]
pub(crate) struct RulesFlags {
    /// uncounted or owner [default: uncounted]
    #[arg(long)]
    leftovers: Option<Leftovers>,

    /// Skip a player who cannot move, and end the game only when neither can
    #[arg(long)]
    passing: bool,

    /// Let the turn that first disturbs the board claim nothing
    #[arg(long)]
    no_first_turn_claims: bool,
}

impl RulesFlags {
    pub(crate) fn rules(self) -> Rules {
        self.over(Rules::default())
    }

    /// Refuses flags that ask for other rules than those which `source` holds.
    pub(crate) fn agree(self, rules: Rules, source: &Path) -> anyhow::Result<()> {
        let (source, flags) = (source.display(), rules.flags());
        ensure!(self.over(rules) == rules, "{source} is for other rules; give {flags}, or no flag");
        Ok(())
    }

    /// `rules`, with the changes that the flags ask for.
    pub(crate) fn over(self, rules: Rules) -> Rules {
        rules
            .with_leftovers(self.leftovers.unwrap_or(rules.leftovers))
            .with_passing(rules.passing || self.passing)
            .with_first_turn_claims(rules.first_turn_claims && !self.no_first_turn_claims)
    }
}
