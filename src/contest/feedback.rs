//! `feedback/NAME.txt`: all that one author needs to know, and nothing of another's.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Write};
use std::path::Path;

use super::blunders::{Blunder, Prover};
use super::entries::{Admission, write_lines};
use crate::io::{create_folder, write_atomically};
use crate::records::{Archive, Forfeit, Record, Termination};
use crate::rules::{Outcome, Player};
use crate::settings::Entry;
use crate::stats::{Summary, Tally};

pub(crate) const FEEDBACK: &str = "feedback";
/// The most thrown wins that are shown, and the most games in which they are looked for.
const BLUNDERS: usize = 3;
const SEARCHED_GAMES: usize = 12;

/// What one entrant's games show.
#[derive(Default)]
struct Games {
    /// How many there were of each kind, and the first one's number and evidence.
    forfeits: BTreeMap<Termination, (u64, u64, Forfeit)>,
    searched: usize,
    blunders: Vec<Blunder>,
}

/// Writes every entrant's file, with his games in `out` so far.
pub(crate) fn write_feedback(admissions: &[Admission], out: &Path) -> anyhow::Result<()> {
    let (mut games, mut summary) = (HashMap::new(), None);
    // Before the first game there is none. If it is damaged, the match says so.
    if let Ok(archive) = Archive::open(&[out.to_owned()]) {
        // The games of an earlier version say nothing of this one.
        let engines = Vec::from_iter(archive.plan.iter().flat_map(|plan| &plan.engines));
        let has_played = |entry: &Entry| engines.iter().any(|it| it.dir == entry.dir);
        let playing = admissions.iter().filter(|it| it.entry().is_some_and(has_played));
        games.extend(playing.map(|it| (it.name.as_str(), Games::default())));
        let prover = Prover::new()?;
        let tally = Tally::read(&archive, |record, _| {
            for player in [Player::P1, Player::P2] {
                games
                    .get_mut(record.name(player))
                    .into_iter()
                    .for_each(|it| it.add(&record, player, &prover));
            }
            Ok(())
        })?;
        summary = Some(Summary::new(&tally, None, None, &[]));
    }
    create_folder(&out.join(FEEDBACK))?;
    for admission in admissions {
        let mut text = admission.to_string();
        if let Some((games, summary)) = games.get(admission.name.as_str()).zip(summary.as_ref()) {
            write_results(&mut text, &admission.name, summary)?;
            write!(text, "{games}")?;
        }
        let path = out.join(FEEDBACK).join(format!("{}.txt", admission.name));
        // Most are as they were, and each write waits for the disk.
        if !std::fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            write_atomically(&path, |out| out.write_all(text.as_bytes()))?;
        }
    }
    Ok(())
}

fn write_results(out: &mut String, name: &str, summary: &Summary) -> fmt::Result {
    let row = summary.standings.iter().find(|row| row.name == name && row.games > 0);
    let Some(row) = row else { return Ok(()) };
    let so_far = if summary.is_complete() { "" } else { " so far" };
    let (games, wins, draws, losses) = (row.games, row.wins, row.draws, row.losses);
    writeln!(out, "\nResults{so_far}: {games} games, {wins} won, {draws} drawn, {losses} lost.")?;
    if let Some(place) = row.rank.place() {
        writeln!(out, "  Place {place} of {}", summary.standings.len())?;
    }
    if let Some((elo, margin)) = row.fitted.elo.zip(row.fitted.elo_margin) {
        writeln!(out, "  Rating {elo:.0} +/- {margin:.0}")?;
    }
    for reference in &summary.contest.references {
        if let Some(score) = summary.score(name, reference) {
            writeln!(out, "  Score against {reference}: {:.0}%", 100.0 * score)?;
        }
    }
    Ok(())
}

impl Games {
    fn add(&mut self, record: &Record, player: Player, prover: &Prover) {
        if let Some(forfeit) = record.fault.as_ref().filter(|_| record.offender() == Some(player)) {
            let first = || (0, record.game, forfeit.clone());
            self.forfeits.entry(record.termination).or_insert_with(first).0 += 1;
        }
        let is_wanted = self.blunders.len() < BLUNDERS && self.searched < SEARCHED_GAMES;
        if is_wanted && !record.termination.is_forfeit() && record.result != Outcome::Win(player) {
            self.searched += 1;
            self.blunders.extend(prover.blunder(record, player));
        }
    }
}

impl fmt::Display for Games {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (&kind, (count, game, forfeit)) in &self.forfeits {
            writeln!(f, "\nGames forfeited ({kind}): {count}. The first was game {game}:")?;
            write_lines(f, "  ", &forfeit.fault.to_string())?;
            writeln!(f, "  To mend: {}.", advice(kind))?;
        }
        if !self.blunders.is_empty() {
            writeln!(f, "\nWins that it threw away, as proved for best play:")?;
        }
        self.blunders.iter().try_for_each(|blunder| write!(f, "{blunder}"))
    }
}

fn advice(kind: Termination) -> &'static str {
    match kind {
        Termination::IllegalMove => {
            "answer 'bestmove' with one of the mover's holes that has beans and no '*'"
        }
        Termination::Time => {
            "keep to movetime, or to a small part of your p1time or p2time, and flush each line"
        }
        Termination::Hang => "answer every 'go' with a 'bestmove', and flush each line",
        Termination::Handshake => "start faster, and answer 'ugi' and 'isready' at once",
        Termination::Memory => "use less memory, in all its processes together",
        _ => "stop it from crashing or exiting. It has no network, and can write only in /tmp",
    }
}
