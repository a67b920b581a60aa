//! How results are judged. A match and a report take the same settings for it.

use std::fmt;
use std::str::FromStr;

use anyhow::bail;
use serde::{Deserialize, Serialize};

use super::value::{Switch, Written, joined};
use crate::referee::stats::{EloScale, Sprt};

const SCORING: &str = "Ratings and verdicts";
const MAX_ANCHOR: f64 = 100_000.0;

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Scoring {
    /// Test whether the first engine is ELO0 (H0) or ELO1 (H1) stronger than the second
    #[arg(long, help_heading = SCORING, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Written<Hypotheses>>,

    /// The chance of accepting H1 when H0 holds [default: 0.05]
    #[arg(long, help_heading = SCORING, value_name = "P")]
    alpha: Option<Written<f64>>,

    /// The chance of accepting H0 when H1 holds [default: 0.05]
    #[arg(long, help_heading = SCORING, value_name = "P")]
    beta: Option<Written<f64>>,

    /// The scale of ELO0 and ELO1 [default: normalized]
    #[arg(long, help_heading = SCORING, value_name = "MODEL")]
    sprt_model: Option<EloScale>,

    /// Fix an engine's fitted rating, as in old=1500. May be repeated [default: the ratings
    /// average 0]
    #[arg(long, help_heading = SCORING, value_name = "NAME=ELO")]
    anchor: Vec<Written<Anchor>>,

    /// Exit with 4 if any game was forfeited
    #[arg(long, help_heading = SCORING, num_args = 0, default_missing_value = "on")]
    fail_on_forfeit: Option<Switch>,
}

/// The first engine's lead under H0, and under H1.
#[derive(Clone, Copy, Debug)]
struct Hypotheses {
    elo0: f64,
    elo1: f64,
}

/// An engine whose rating is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    pub(crate) name: String,
    pub(crate) elo: f64,
}

impl Scoring {
    /// These settings, with those `under` them wherever these say nothing.
    pub(super) fn over(self, under: Scoring) -> Scoring {
        Scoring {
            sprt: self.sprt.or(under.sprt),
            alpha: self.alpha.or(under.alpha),
            beta: self.beta.or(under.beta),
            sprt_model: self.sprt_model.or(under.sprt_model),
            anchor: joined(under.anchor, self.anchor),
            fail_on_forfeit: self.fail_on_forfeit.or(under.fail_on_forfeit),
        }
    }

    /// The test that is asked for, if any. What is left out comes from a match's `stored` test.
    pub(crate) fn sequential_test(&self, stored: Option<Sprt>) -> anyhow::Result<Option<Sprt>> {
        let given = self.sprt.map(Written::get);
        let of_stored = stored.map(|test| Hypotheses { elo0: test.elo0, elo1: test.elo1 });
        let Some(Hypotheses { elo0, elo1 }) = given.or(of_stored) else {
            if self.alpha.is_some() || self.beta.is_some() || self.sprt_model.is_some() {
                bail!("--alpha, --beta and --sprt-model need a test; add --sprt ELO0,ELO1");
            }
            return Ok(None);
        };
        let rest = stored.unwrap_or_default();
        let test = Sprt {
            elo0,
            elo1,
            alpha: self.alpha.map_or(rest.alpha, Written::get),
            beta: self.beta.map_or(rest.beta, Written::get),
            model: self.sprt_model.unwrap_or(rest.model),
        };
        test.check()?;
        Ok(Some(test))
    }

    /// The fixed ratings, one for each name. Of two values for one name, the later holds.
    pub(crate) fn anchors(&self) -> Vec<Anchor> {
        let mut anchors: Vec<Anchor> = Vec::new();
        for Written(anchor) in &self.anchor {
            anchors.retain(|earlier| earlier.name != anchor.name);
            anchors.push(anchor.clone());
        }
        anchors
    }

    pub(crate) fn fails_on_forfeit(&self) -> bool {
        Switch::is_on(self.fail_on_forfeit)
    }
}

impl FromStr for Hypotheses {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Hypotheses, &'static str> {
        if let Some((first, second)) = text.split_once(',')
            && let Ok(elo0) = first.trim().parse()
            && let Ok(elo1) = second.trim().parse()
        {
            return Ok(Hypotheses { elo0, elo1 });
        }
        Err("expected two numbers with a comma between them, such as 0,5")
    }
}

impl fmt::Display for Hypotheses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.elo0, self.elo1)
    }
}

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Anchor, &'static str> {
        if let Some((name, rating)) = text.rsplit_once('=')
            && let Ok(elo) = rating.trim().parse::<f64>()
            && elo.abs() <= MAX_ANCHOR
        {
            return Ok(Anchor { name: name.trim().to_owned(), elo });
        }
        Err("expected a name and a rating from -100000 to 100000, such as old=1500")
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.elo)
    }
}
