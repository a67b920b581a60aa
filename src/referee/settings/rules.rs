//! The flags that choose the rules, which most commands share.

use std::path::Path;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use super::value::{Switch, Written};
use crate::game::{Leftovers, Rules};

#[derive(clap::Args, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct RulesFlags {
    /// Whose the beans are that are left in unclaimed holes: uncounted or owner [default: uncounted]
    #[arg(long)]
    leftovers: Option<Written<Leftovers>>,

    /// Skip a player who cannot move, and end the game only when neither can
    #[arg(long, num_args = 0, default_missing_value = "on")]
    passing: Option<Switch>,

    /// Let the turn that first disturbs the board claim nothing
    #[arg(long, num_args = 0, default_missing_value = "on")]
    no_first_turn_claims: Option<Switch>,
}

impl From<Rules> for RulesFlags {
    fn from(rules: Rules) -> RulesFlags {
        RulesFlags {
            leftovers: Some(Written(rules.leftovers)),
            passing: Some(Switch(rules.passing)),
            no_first_turn_claims: Some(Switch(!rules.first_turn_claims)),
        }
    }
}

impl RulesFlags {
    /// The default rules, with the changes that the flags ask for.
    pub(crate) fn rules(self) -> Rules {
        self.over(Rules::default())
    }

    /// Refuses flags that ask for other rules than those which `source` holds.
    pub(crate) fn agree(self, rules: Rules, source: &Path) -> anyhow::Result<()> {
        ensure!(
            self.over(rules) == rules,
            "{} is for other rules; give {}, or no flag",
            source.display(),
            rules.flags()
        );
        Ok(())
    }

    /// `rules`, with the changes that the flags ask for.
    pub(crate) fn over(self, rules: Rules) -> Rules {
        let all = self.or(rules.into());
        rules
            .with_leftovers(all.leftovers.map_or(rules.leftovers, Written::get))
            .with_passing(Switch::is_on(all.passing))
            .with_first_turn_claims(!Switch::is_on(all.no_first_turn_claims))
    }

    /// These flags, with those `under` them wherever these say nothing.
    pub(super) fn or(self, under: RulesFlags) -> RulesFlags {
        RulesFlags {
            leftovers: self.leftovers.or(under.leftovers),
            passing: self.passing.or(under.passing),
            no_first_turn_claims: self.no_first_turn_claims.or(under.no_first_turn_claims),
        }
    }
}
