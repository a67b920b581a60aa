//! Who plays in a contest: the entrants as they were admitted, and the references.

use std::collections::HashMap;

use anyhow::ensure;

use super::begun::Begun;
use super::entries::{Admission, Decision};
use super::roles::{is_entrant, name_of};
use super::setup::Setup;
use crate::engine::search::skill_rating;
use crate::referee::records::{Contest, Manifest};
use crate::referee::settings::{Anchor, Entry, MatchSettings, Plan, Role};

/// The engines of a contest's match, and what it adds to the standings.
pub(crate) struct ContestField {
    engines: Vec<Entry>,
    pub(crate) contest: Contest,
    has_games: bool,
}

/// What the match so far means for an entrant who is not fit to play now.
struct MatchSoFar<'a> {
    /// Each entrant's engine as it last played, by his name.
    entrants: HashMap<&'a str, &'a Entry>,
    is_by_rounds: bool,
    has_had_its_last_round: bool,
    /// Its first round is still to be paired. Only that one cannot be joined later.
    holds_places: bool,
}

impl<'a> MatchSoFar<'a> {
    /// `played` is the manifest of the games so far, or `None` before the first game.
    fn new(plan: &Plan, played: Option<&'a Manifest>) -> MatchSoFar<'a> {
        let is_by_rounds = plan.schedule().carries_results();
        let mut so_far = MatchSoFar {
            entrants: HashMap::new(),
            is_by_rounds,
            has_had_its_last_round: false,
            holds_places: is_by_rounds,
        };
        let Some(played) = played else { return so_far };
        for engine in played.plan.engines.iter().filter(|engine| is_entrant(engine)) {
            so_far.entrants.entry(&engine.name).or_insert(engine);
        }
        so_far.has_had_its_last_round =
            played.decisions.end.is_some() && played.plan.schedule().carries_results();
        so_far.holds_places = is_by_rounds && played.decisions.is_empty();
        so_far
    }

    /// Whether his stored engine plays on, in place of what he has sent since.
    fn keeps_stored_engine(&self, admission: &Admission) -> bool {
        // What he sends afterwards cannot undo the event. And an upload that cannot be read may be
        // only half copied, while a walkover could never be taken back.
        self.has_had_its_last_round || (self.is_by_rounds && admission.is_unreadable())
    }
}

impl Setup {
    /// Who plays, who waits and who is left out, after these admissions.
    pub(crate) fn field(&self, admissions: &[Admission]) -> anyhow::Result<ContestField> {
        let played = match Begun::read(self.out())? {
            Begun::WithGames(manifest) => Some(manifest),
            Begun::No | Begun::WithoutGames(_) => None,
        };
        let so_far = MatchSoFar::new(&self.settings.plan, played.as_ref());
        let mut field = ContestField {
            engines: self.own_engines.clone(),
            contest: self.references(),
            has_games: played.is_some(),
        };
        for admission in admissions {
            self.add_entrant(&mut field, admission, &so_far);
        }
        // A gauntlet's heads are its first engines. A contest keeps the order that it began in.
        let first = played.as_ref().and_then(|played| played.roster.first_entries().first());
        let began_with_reference = first.is_some_and(|first| first.is_reference);
        if !began_with_reference {
            // The references go last, and the sort keeps the order of the rest.
            field.engines.sort_by_key(|engine| engine.role == Role::Reference);
        }
        Ok(field)
    }

    /// Adds an entrant as one who plays, waits or is left out.
    fn add_entrant(&self, field: &mut ContestField, admission: &Admission, so_far: &MatchSoFar) {
        if let Some(entry) = admission.entry() {
            field.engines.push(entry.clone());
            return;
        }
        let name = &admission.name;
        let is_waiting = matches!(admission.decision, Decision::Waiting(_));
        match so_far.entrants.get(name.as_str()) {
            Some(stored) if so_far.keeps_stored_engine(admission) => {
                field.engines.push(self.as_it_played(stored));
            }
            Some(stored) if is_waiting => {
                field.engines.push(self.as_it_played(stored));
                field.contest.waiting.insert(name.clone());
            }
            None if so_far.holds_places && admission.is_muddled() => {
                field.contest.waiting.insert(name.clone());
            }
            _ => {
                let reason = admission.public_reason().unwrap_or_default();
                field.contest.left_out.insert(name.clone(), reason.to_owned());
            }
        }
    }

    /// The match that this field plays.
    pub(crate) fn settings_for(&self, field: &ContestField) -> anyhow::Result<MatchSettings> {
        let count = field.engines.len();
        ensure!(field.can_play(), "expected at least 2 entries that can play, found {count}");
        self.settings.clone().with_field(field.engines.clone())
    }

    /// The references' names, and the one that fixes the ratings.
    fn references(&self) -> Contest {
        // The middle one is the least likely to win or lose every game, and so is the best measured.
        let middle = self.references.get(self.references.len() / 2);
        Contest {
            references: self.references.iter().map(|&level| name_of(level)).collect(),
            anchor: middle.map(|&level| Anchor { name: name_of(level), elo: skill_rating(level) }),
            ..Contest::default()
        }
    }

    /// An entrant's stored engine, under this run's settings.
    fn as_it_played(&self, stored: &Entry) -> Entry {
        let Entry { name, command, dir, env, simple, .. } = stored.clone();
        let base = self.folder().to_owned();
        let scratch_copy = !self.terms.template.sandbox;
        Entry {
            name,
            is_named: true,
            command,
            dir,
            env,
            simple,
            base,
            scratch_copy,
            ..self.terms.template.clone()
        }
    }
}

impl ContestField {
    /// Whether it makes a match. One that has games goes on even if only one entrant is left.
    pub(crate) fn can_play(&self) -> bool {
        (self.has_games || self.engines.len() >= 2)
            && self.engines.iter().any(|engine| engine.role != Role::Reference)
    }
}
