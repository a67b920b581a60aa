//! Decides whether a command may go on with the match that a folder holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::format::{GAMES, MANIFEST, PGN, RULINGS, has_content};
use super::manifest::Manifest;
use super::roster::Change;
use super::version::Scanner;
use crate::io::Shard;
use crate::settings::{Entry, Plan, difference, differences};

const REPEAT: &str = "repeat its command to resume, or use another --out";

/// How a command may differ from the one that began the match.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct Resume {
    /// Play on with more --games or --rounds, or with engines that are new, withdrawn or changed
    #[arg(long)]
    pub(crate) extend: bool,

    /// Take engines whose files have changed for the same engines, and keep their games
    #[arg(long)]
    pub(crate) same_engines: bool,
}

impl Resume {
    /// The folder's manifest from now on, and what the user should hear of it.
    pub(super) fn reconcile(
        self,
        folder: &Path,
        new: Manifest,
        scanner: &Scanner,
    ) -> anyhow::Result<(Manifest, Vec<String>)> {
        let (name, old) = (folder.display(), Manifest::read(folder)?);
        let has_games = has_content(&folder.join(GAMES));
        if let Some(file) = other_file(folder).filter(|_| !has_games) {
            bail!("{name} has {file} but no games in {GAMES}; put them back, or use another --out");
        }
        let Some(old) = old else {
            ensure!(!has_games, "{name} has games but no {MANIFEST}; use another --out");
            return Ok((new, Vec::new()));
        };
        // Games may have been moved away, or be in the other shards, of which this must stay one.
        let is_shard = old.shard != Shard::WHOLE;
        let is_bound =
            has_games || !folder.join(GAMES).exists() || is_shard && old.roster.changes > 0;
        match self.carry_on(old, new.clone(), scanner) {
            resumed if is_bound => {
                resumed.with_context(|| format!("{name} holds a match with different settings"))
            }
            Ok(resumed) if is_shard => Ok(resumed),
            // Until a game is played there is nothing to mix up, so a mistake can be put right.
            _ => Ok((new, Vec::new())),
        }
    }

    fn carry_on(
        self,
        old: Manifest,
        mut new: Manifest,
        scanner: &Scanner,
    ) -> anyhow::Result<(Manifest, Vec<String>)> {
        self.check_plan(&old, &new)?;
        old.roster.keep_names(&mut new.settings.engines);
        let (was, is) = (&old.settings.engines, &new.settings.engines);
        if let Some(setting) = change_for_all(was, is) {
            bail!("{setting}, and that is changed for every engine; {REPEAT}");
        }
        if let Some(name) = changes_sides(&old.settings, &new.settings)
            && old.settings.heads.max(new.settings.heads) > 1
        {
            bail!(
                "{name} would change sides in the gauntlet; put the heads first, and count them in \
                 --heads, or use another --out"
            );
        }
        let mut roster = old.roster.clone();
        let changes = roster.change(is, &new.roster, (!self.same_engines).then_some(scanner));
        let words = if old.settings.is_dealt() { Change::to_string } else { Change::keeping_games };
        let has_changed = roster.changes != old.roster.changes;
        if has_changed && !self.extend {
            let changes = Vec::from_iter(changes.iter().take(8).map(words)).join("; ");
            match difference(was, is) {
                Some(setting) => bail!("{setting}; add --extend if {changes}, or {REPEAT}"),
                None => bail!(
                    "an engine has changed; add --extend if {changes}. Or add --same-engines if it \
                     still plays the same, give writes=GLOB for a file that it writes, or use \
                     another --out"
                ),
            }
        }
        if let Some(file) = shared_change(&new, &changes) {
            bail!(
                "{file} is different for every engine that shares it, so all their games would be \
                 played again; use another --out, or add --same-engines if they still play the same"
            );
        }
        let length = |it: &Manifest| (it.settings.games, it.settings.rounds);
        let is_longer = has_changed || length(&old) != length(&new);
        new.decisions = old.decisions;
        new.decisions.end.take_if(|_| is_longer);
        (new.id, new.title, new.roster) = (old.id, new.title.or(old.title), roster);
        Ok((new.with_event(), changes.iter().map(words).collect()))
    }

    fn check_plan(self, old: &Manifest, new: &Manifest) -> anyhow::Result<()> {
        // Heads may come and go, as long as nobody changes sides.
        let heads = if self.extend { old.settings.heads } else { new.settings.heads };
        let plan = Plan { heads, ..new.settings.clone() };
        if let Some(difference) = difference(&old.settings.fixed(), &plan.fixed()) {
            bail!("{difference}; {REPEAT}");
        }
        let (was, is) = (old.shard, new.shard);
        ensure!(was == is, "shard is {was} there, and {is} here; give each its own --out");
        let (was, is) = (old.settings.games, new.settings.games);
        let advice = if is > was { "add --extend to play on" } else { "use another --out" };
        ensure!(
            is == was || is > was && self.extend,
            "games is {was} there, and {is} here; {advice}"
        );
        let (was, is) = (old.settings.rounds, new.settings.rounds);
        let played = old.decisions.rounds.len() as u64;
        ensure!(
            is == was || is >= Some(played) && self.extend,
            "--rounds has changed; add --extend with {played} rounds or more, or {REPEAT}"
        );
        Ok(())
    }
}

/// A file that shows that games were played here, such as `games.jsonl.gz`.
fn other_file(folder: &Path) -> Option<String> {
    let is_ours = |file: &String| {
        let is_copy = |ours: &&str| file.strip_prefix(ours).is_some_and(|it| it.starts_with('.'));
        [PGN, RULINGS].contains(&file.as_str())
            || [GAMES, PGN, MANIFEST, RULINGS].iter().any(is_copy)
    };
    let files = fs::read_dir(folder).ok()?.flatten().filter(|file| has_content(&file.path()));
    files.filter_map(|file| file.file_name().into_string().ok()).filter(is_ours).min()
}

/// An engine that stays, and was a head of the gauntlet and is none now, or the reverse.
fn changes_sides<'a>(old: &Plan, new: &'a Plan) -> Option<&'a str> {
    let mut names = new.engines.iter().map(|engine| engine.name.as_str()).enumerate();
    let was_head = |name| Some(old.engines.iter().position(|it| it.name == name)? < old.heads());
    names.find(|&(place, name)| was_head(name) == Some(place >= new.heads())).map(|it| it.1)
}

/// A setting that has changed alike for all engines that stay. That is another match.
fn change_for_all(was: &[Entry], is: &[Entry]) -> Option<String> {
    let staying = Vec::from_iter(is.iter().filter_map(|new| {
        let old = was.iter().find(|old| old.name == new.name && old.launch() == new.launch())?;
        Some(BTreeSet::from_iter(differences(old, new)))
    }));
    let [first, others @ ..] = &staying[..] else { return None };
    let is_common = |change: &&String| others.iter().all(|it| it.contains(*change));
    first.iter().find(is_common).filter(|_| !others.is_empty()).cloned()
}

/// A file that is now the same new one for three or more engines, as an interpreter is after an update.
fn shared_change<'a>(new: &Manifest, changes: &'a [Change]) -> Option<&'a str> {
    let mut engines = BTreeMap::<_, usize>::new();
    for change in changes {
        let Change::NewVersion { name, file: Some(file) } = change else { continue };
        let place = new.settings.engines.iter().position(|engine| engine.name == *name)?;
        let hash = new.roster.version(place).0.get(file);
        *engines.entry((file.as_str(), hash)).or_default() += usize::from(hash.is_some());
    }
    engines.into_iter().find(|&(_, count)| count >= 3).map(|((file, _), _)| file)
}
