//! How results are judged. A match and a report take the same settings for it.

use std::str::FromStr;

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};

use super::sprt::{Model, Sprt};
use crate::io::excerpt;

pub(super) const SCORING: &str = "Ratings and verdicts";
const MAX_ANCHOR: f64 = 100_000.0;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = SCORING)]
pub(crate) struct Scoring {
    /// Test whether the first engine is ELO0 (H0) or ELO1 (H1) stronger than the second
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = hypotheses)]
    sprt: Option<[f64; 2]>,

    /// The chance of accepting H1 when H0 holds [default: 0.05]
    #[arg(long, value_name = "P")]
    alpha: Option<f64>,

    /// The chance of accepting H0 when H1 holds [default: 0.05]
    #[arg(long, value_name = "P")]
    beta: Option<f64>,

    /// The scale of ELO0 and ELO1 [default: normalized]
    #[arg(long, value_name = "MODEL")]
    sprt_model: Option<Model>,

    /// Fix an engine's fitted rating, as in old=1500. May be repeated [default: the ratings
    /// average 0]
    #[arg(long = "anchor", value_name = "NAME=ELO")]
    pub(crate) anchors: Vec<Anchor>,

    /// Exit with 4 if any game was forfeited
    #[arg(long)]
    pub(crate) fail_on_forfeit: bool,
}

impl Scoring {
    /// The test that is asked for, if any. What is left out comes from a match's `stored` test.
    pub(crate) fn test(&self, stored: Option<Sprt>) -> anyhow::Result<Option<Sprt>> {
        let Some([elo0, elo1]) = self.sprt.or(stored.map(|test| [test.elo0, test.elo1])) else {
            if self.alpha.or(self.beta).is_some() || self.sprt_model.is_some() {
                bail!("--alpha, --beta and --sprt-model need a test; add --sprt ELO0,ELO1");
            }
            return Ok(None);
        };
        let rest = stored.unwrap_or_default();
        let (alpha, beta) = (self.alpha.unwrap_or(rest.alpha), self.beta.unwrap_or(rest.beta));
        let test = Sprt { elo0, elo1, alpha, beta, model: self.sprt_model.unwrap_or(rest.model) };
        test.check().map(|()| Some(test))
    }
}

fn hypotheses(text: &str) -> Result<[f64; 2], &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    text.split_once(',')
        .and_then(|(elo0, elo1)| Some([number(elo0)?, number(elo1)?]))
        .ok_or("expected two numbers with a comma between them, such as 0,5")
}

/// An engine whose rating is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    pub(crate) name: String,
    pub(crate) elo: f64,
}

impl Anchor {
    pub(crate) fn check(&self, names: &[String]) -> anyhow::Result<()> {
        let known: Vec<String> = names.iter().take(20).map(|name| excerpt(name)).collect();
        ensure!(
            names.contains(&self.name),
            "--anchor names '{}', but no engine is called so; they are: {}{}",
            excerpt(&self.name),
            known.join(", "),
            if known.len() < names.len() { ", ..." } else { "" }
        );
        Ok(())
    }
}

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Anchor, &'static str> {
        let read = |(name, elo): (&str, &str)| {
            let elo = elo.trim().parse().ok().filter(|elo: &f64| elo.abs() <= MAX_ANCHOR)?;
            Some(Anchor { name: name.trim().to_owned(), elo })
        };
        let anchor = text.rsplit_once('=').and_then(read);
        anchor.ok_or("expected a name and a rating from -100000 to 100000, such as old=1500")
    }
}
