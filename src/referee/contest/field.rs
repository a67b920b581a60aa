//! Who plays in a contest: the entrants as they were admitted, and the references.

use anyhow::ensure;

use super::entries::{Admission, Decision};
use super::roles::{is_entrant, name_of};
use super::setup::Setup;
use crate::engine::search::skill_rating;
use crate::referee::records::{Contest, Manifest, has_games};
use crate::referee::settings::{Anchor, Entry, MatchSettings, Role};

/// The engines of a contest's match, and what it adds to the standings.
pub(crate) struct ContestField {
    engines: Vec<Entry>,
    pub(crate) contest: Contest,
    has_begun: bool,
}

impl Setup {
    pub(crate) fn field(&self, admissions: &[Admission]) -> anyhow::Result<ContestField> {
        let begun = if has_games(self.out()) { Manifest::read(self.out())? } else { None };
        let played = Vec::from_iter(begun.iter().flat_map(|it| &it.plan.engines));
        let has_had_its_last_round = begun.as_ref().is_some_and(|begun| {
            begun.decisions.end.is_some() && begun.plan.schedule().carries_results()
        });
        let is_by_rounds = self.settings.plan.schedule().carries_results();
        // Only the first round cannot be joined later.
        let holds_places = is_by_rounds && begun.as_ref().is_none_or(|it| it.decisions.is_empty());
        let contest = self.references();
        let has_begun = begun.is_some();
        let mut field = ContestField { engines: self.own_engines.clone(), contest, has_begun };
        for admission in admissions {
            let name = &admission.name;
            let stored = || played.iter().find(|it| it.name == *name && is_entrant(it));
            match (&admission.decision, stored().map(|stored| self.as_it_played(stored))) {
                (Decision::Fit(entry), _) => field.engines.push((**entry).clone()),
                // What he sends afterwards cannot undo the event.
                (_, Some(entry)) if has_had_its_last_round => field.engines.push(entry),
                // An upload may be only half copied, and a walkover could never be taken back.
                (_, Some(entry)) if is_by_rounds && admission.is_unreadable() => {
                    field.engines.push(entry)
                }
                (Decision::Waiting(_), entry)
                    if entry.is_some() || holds_places && admission.is_muddled() =>
                {
                    field.engines.extend(entry);
                    field.contest.waiting.insert(name.clone());
                }
                _ => {
                    let reason = admission.public_reason().unwrap_or_default();
                    field.contest.left_out.insert(name.clone(), reason.to_owned());
                }
            }
        }
        // A gauntlet's heads are its first engines. A contest keeps the order that it began in.
        let first = begun.as_ref().and_then(|begun| begun.roster.first_entries().first());
        if first.is_none_or(|first| !first.is_reference) {
            field.engines.sort_by_key(|engine| engine.role == Role::Reference);
        }
        Ok(field)
    }

    /// The match that this field plays.
    pub(crate) fn settings_for(&self, field: &ContestField) -> anyhow::Result<MatchSettings> {
        let count = field.engines.len();
        ensure!(field.can_play(), "expected at least 2 entries that can play, found {count}");
        self.settings.clone().with_field(field.engines.clone())
    }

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
    /// Whether it makes a match. One that has begun goes on even if only one entrant is left.
    pub(crate) fn can_play(&self) -> bool {
        (self.has_begun || self.engines.len() >= 2)
            && self.engines.iter().any(|engine| engine.role != Role::Reference)
    }
}
