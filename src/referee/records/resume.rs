//! Decides whether a command may go on with the match that a folder holds.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::format::{GAMES, MANIFEST, PGN, RULINGS, has_content, has_games};
use super::manifest::Manifest;
use super::roster::Change;
use super::version::Scanner;
use crate::io::Shard;
use crate::referee::settings::{Entry, Plan, difference, differences};

const REPEAT: &str = "repeat its command to resume, or use another --out";
/// The most changes that an error names.
const SHOWN: usize = 8;

/// How a command may differ from the one that began the match.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct Resume {
    /// Play on with more --games or --rounds, or with engines that are new, withdrawn or changed
    #[arg(long)]
    pub(crate) extend: bool,

    /// Take engines whose files have changed for the same engines, and keep their games
    #[arg(long)]
    pub(crate) same_engines: bool,

    /// A contest follows its entries and its settings unasked. Only a change in the files of the
    /// manager's own engines still needs one of the two flags.
    #[arg(skip)]
    pub(crate) is_contest: bool,
}

/// What a run goes on with.
pub(crate) struct Resumed {
    pub(crate) manifest: Manifest,
    /// How the roster has changed, for the user to hear.
    pub(crate) news: Vec<String>,
    /// The folder has no game yet.
    pub(crate) is_new: bool,
    /// It is new, or has other engines or rounds than in the last run.
    pub(crate) has_changed: bool,
}

impl Resumed {
    /// The start of a new match, with nothing taken over.
    fn afresh(manifest: Manifest) -> Resumed {
        Resumed { manifest, news: Vec::new(), is_new: true, has_changed: true }
    }
}

impl Resume {
    /// Decides how a run that asks for the `new` match goes on in `folder`: it resumes the match
    /// that is there, or starts afresh. It is an error if the folder's games belong to other
    /// settings.
    pub(crate) fn reconcile(
        self,
        folder: &Path,
        new: Manifest,
        scanner: &Scanner,
    ) -> anyhow::Result<Resumed> {
        let name = folder.display();
        let old = Manifest::read(folder)?;
        let has_games = has_games(folder);
        if !has_games && let Some(file) = trace_of_games(folder) {
            bail!("{name} has {file} but no games in {GAMES}; put them back, or use another --out");
        }
        let Some(old) = old else {
            ensure!(!has_games, "{name} has games but no {MANIFEST}; use another --out");
            return Ok(Resumed::afresh(new));
        };
        // Games may have been moved away, or be in the other shards, of which this must stay one.
        let is_shard = old.shard != Shard::WHOLE;
        let are_games_moved = !folder.join(GAMES).exists();
        let must_resume = has_games || are_games_moved || (is_shard && old.roster.changes > 0);
        let resumed = self.carry_on(old, new.clone(), scanner);
        if must_resume {
            return resumed
                .with_context(|| format!("{name} holds a match with different settings"));
        }
        match resumed {
            Ok(resumed) if is_shard => Ok(resumed),
            // Until a game is played there is nothing to mix up, so a mistake can be put right.
            _ => Ok(Resumed::afresh(new)),
        }
    }

    /// Merges the `new` match into the `old`, whose id, decisions and earlier entries stay. The
    /// error names a change that is not allowed.
    pub(crate) fn carry_on(
        self,
        old: Manifest,
        mut new: Manifest,
        scanner: &Scanner,
    ) -> anyhow::Result<Resumed> {
        new.plan.keep_games_of(&old.plan);
        self.check_plan(&old, &new)?;
        old.roster.keep_names(&mut new.plan.engines);
        check_engines(&old.plan, &new.plan)?;

        let mut roster = old.roster.clone();
        let scanner = if self.same_engines { None } else { Some(scanner) };
        let changes = roster.change(&new.plan.engines, &new.roster, scanner);
        let schedule = old.plan.schedule();
        let news = Vec::from_iter(changes.iter().map(|change| change.words(schedule.is_dealt())));
        let has_new_roster = roster.changes != old.roster.changes;
        if has_new_roster && !self.allows(&changes) {
            bail!(refusal(&old.plan, &new.plan, &news));
        }
        if let Some(file) = shared_change(&new, &changes) {
            bail!(
                "{file} is different for every engine that shares it, so all their games would be \
                 played again; use another --out, or add --same-engines if they still play the same"
            );
        }

        let is_longer = (old.plan.games, old.plan.rounds) != (new.plan.games, new.plan.rounds);
        new.decisions = old.decisions;
        // Once the last round is over, no entry or withdrawal brings another.
        if is_longer || (has_new_roster && !schedule.carries_results()) {
            new.decisions.end = None;
        }
        new.id = old.id;
        new.title = new.title.or(old.title);
        new.roster = roster;
        new.option_types = old.option_types;
        Ok(Resumed { manifest: new, news, is_new: false, has_changed: is_longer || has_new_roster })
    }

    fn may_extend(self) -> bool {
        self.extend || self.is_contest
    }

    /// Whether this run may make these changes to the roster. `--extend` allows any, and a contest
    /// allows all but a change in an engine's files.
    fn allows(self, changes: &[Change]) -> bool {
        let is_of_file =
            |change: &Change| matches!(change, Change::NewVersion { file: Some(_), .. });
        self.extend || (self.is_contest && !changes.iter().any(is_of_file))
    }

    /// Refuses a change of plan or of shard, but for more games or rounds where those are allowed.
    fn check_plan(self, old: &Manifest, new: &Manifest) -> anyhow::Result<()> {
        // Heads may come and go, as long as nobody changes sides.
        let heads = if self.may_extend() { old.plan.heads } else { new.plan.heads };
        let plan = Plan { heads, ..new.plan.clone() };
        if let Some(difference) = difference(&old.plan.fixed(), &plan.fixed()) {
            bail!("{difference}; {REPEAT}");
        }
        ensure!(
            old.shard == new.shard,
            "shard is {} there, and {} here; give each its own --out",
            old.shard,
            new.shard
        );
        match (old.plan.games, new.plan.games) {
            (None, Some(is)) => bail!("games has no limit there, and is {is} here; {REPEAT}"),
            (Some(was), Some(is)) if is < was => {
                bail!("games is {was} there, and {is} here; use another --out")
            }
            (Some(was), Some(is)) if is > was && !self.may_extend() => {
                bail!("games is {was} there, and {is} here; add --extend to play on")
            }
            _ => {}
        }
        let played = old.decisions.rounds.len() as u64;
        let keeps_played_rounds = new.plan.rounds.is_some_and(|rounds| rounds >= played);
        ensure!(
            new.plan.rounds == old.plan.rounds || (keeps_played_rounds && self.may_extend()),
            "--rounds has changed; add --extend with {played} rounds or more, or {REPEAT}"
        );
        Ok(())
    }
}

/// Refuses the changes of engines that would make another match.
fn check_engines(old: &Plan, new: &Plan) -> anyhow::Result<()> {
    if let Some(setting) = change_for_all(&old.engines, &new.engines) {
        bail!("{setting}, and that is changed for every engine; {REPEAT}");
    }
    if old.heads.max(new.heads) > 1
        && let Some(name) = changes_sides(old, new)
    {
        bail!(
            "{name} would change sides in the gauntlet; put the heads first, and count them in \
             --heads, or use another --out"
        );
    }
    Ok(())
}

/// The message for a roster that has changed without `--extend`. `news` has the changes in words.
fn refusal(old: &Plan, new: &Plan, news: &[String]) -> String {
    let changes = news[..news.len().min(SHOWN)].join("; ");
    match difference(&old.engines, &new.engines) {
        Some(setting) => format!("{setting}; add --extend if {changes}, or {REPEAT}"),
        None => format!(
            "an engine has changed; add --extend if {changes}. Or add --same-engines if it still \
             plays the same, give writes=GLOB for a file that it writes, or use another --out"
        ),
    }
}

/// A file that shows that games were played here, such as `games.jsonl.gz`.
fn trace_of_games(folder: &Path) -> Option<String> {
    let files = fs::read_dir(folder).ok()?.flatten().filter(|file| has_content(&file.path()));
    let names = files.filter_map(|file| file.file_name().into_string().ok());
    names.filter(|name| is_trace_of_games(name)).min()
}

/// Whether this is the name of the PGN or the rulings, or of a copy of any of a match's files.
fn is_trace_of_games(name: &str) -> bool {
    let originals = [GAMES, PGN, MANIFEST, RULINGS];
    let is_copy = originals.iter().any(|original| name.starts_with(&format!("{original}.")));
    name == PGN || name == RULINGS || is_copy
}

/// The name of an engine in both plans that is a head of the gauntlet in only one of them.
fn changes_sides<'a>(old: &Plan, new: &'a Plan) -> Option<&'a str> {
    for (place, engine) in new.engines.iter().enumerate() {
        let old_place = old.engines.iter().position(|was| was.name == engine.name);
        let Some(old_place) = old_place else { continue };
        let was_head = old_place < old.heads();
        let is_head = place < new.heads();
        if was_head != is_head {
            return Some(&engine.name);
        }
    }
    None
}

/// A setting, in words, that has changed alike for all the engines that stay, if at least two do.
/// Such a change makes another match, and not new versions of the engines.
fn change_for_all(was: &[Entry], is: &[Entry]) -> Option<String> {
    let by_name: HashMap<&String, &Entry> = was.iter().map(|old| (&old.name, old)).collect();
    let mut changes_of_each = Vec::new();
    for new in is {
        if let Some(old) = by_name.get(&new.name)
            && (&old.command, &old.dir) == (&new.command, &new.dir)
            && old.launch().env == new.launch().env
        {
            changes_of_each.push(BTreeSet::from_iter(differences(old, new)));
        }
    }
    let [first, others @ ..] = &changes_of_each[..] else { return None };
    if others.is_empty() {
        return None;
    }
    let is_common = |change: &&String| others.iter().all(|changes| changes.contains(*change));
    first.iter().find(is_common).cloned()
}

/// The name of a changed file that three or more engines share, as they do an interpreter that was
/// updated. `None` if there is no such file.
fn shared_change<'a>(new: &Manifest, changes: &'a [Change]) -> Option<&'a str> {
    let mut sharers = BTreeMap::<_, usize>::new();
    for change in changes {
        let Change::NewVersion { name, file: Some(file) } = change else { continue };
        let place = new.plan.engines.iter().position(|engine| engine.name == *name)?;
        if let Some(hash) = new.roster.version(place).files.get(file) {
            *sharers.entry((file.as_str(), hash)).or_default() += 1;
        }
    }
    let ((file, _hash), _count) = sharers.into_iter().find(|&(_, count)| count >= 3)?;
    Some(file)
}
