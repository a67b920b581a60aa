//! Where one engine's points went: by kind of mistake, by phase of the game, and to the clock.

use serde::Serialize;

use super::clock::ClockUse;
use super::mistake::{Gravity, Kind, Mistake, Phase, worth};
use super::review::Annotation;
use super::reviewed::Reviewed;
use crate::game::{Outcome, Player};
use crate::referee::records::Termination;
use crate::referee::settings::Plan;

#[derive(Serialize)]
pub(super) struct Losses {
    pub(super) name: String,
    pub(super) wins: u64,
    pub(super) draws: u64,
    pub(super) losses: u64,
    /// The costliest first, but for `Other`, which names no cause and so comes last.
    pub(super) kinds: Vec<Row<Kind>>,
    pub(super) phases: Vec<Row<Phase>>,
    pub(super) clock: ClockUse,
    pub(super) costliest: Vec<Mistake>,
}

#[derive(Serialize)]
pub(super) struct Row<T> {
    pub(super) name: T,
    #[serde(flatten)]
    pub(super) own: Total,
    /// The same for the other side of those games, as a yardstick.
    pub(super) opponents: Total,
    /// The costliest of the engine's own.
    #[serde(skip)]
    pub(super) worst: Option<Lapse>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Total {
    pub(super) mistakes: u64,
    /// In hundredths of a bean.
    pub(super) cost: i64,
    pub(super) points: f64,
}

impl Losses {
    /// Sums up the results and the lapses of the engine called `name`, in those `games` that it
    /// played.
    pub(super) fn new(
        name: &str,
        games: &[Reviewed],
        plan: Option<&Plan>,
        costliest: Vec<Mistake>,
    ) -> Losses {
        let mut kinds = empty_rows(&Kind::ALL);
        let mut phases = empty_rows(&Phase::ALL);
        let mut wins = 0;
        let mut draws = 0;
        let mut losses = 0;
        for game in games {
            let Some(player) = game.player(name) else { continue };
            match game.record.result {
                Outcome::Draw => draws += 1,
                Outcome::Win(winner) if winner == player => wins += 1,
                Outcome::Win(_) => losses += 1,
            }
            let mut lapses = Vec::from_iter(game.mistakes().map(Lapse::of_move));
            lapses.extend(Lapse::of_forfeit(game));
            for lapse in lapses {
                kinds[lapse.kind as usize].add(lapse, player);
                phases[lapse.phase as usize].add(lapse, player);
            }
        }
        let time_losses = kinds[Kind::Time as usize].own;
        let all_points = phases.iter().map(|row| row.own.points).sum();
        let clock =
            ClockUse::new(name, games, plan, time_losses.mistakes, time_losses.points, all_points);
        kinds.retain(|row| row.own.mistakes > 0);
        kinds.sort_by(|a, b| b.own.points.total_cmp(&a.own.points));
        // The sort is stable, so this only moves `Other` to the end.
        kinds.sort_by_key(|row| row.name == Kind::Other);
        Losses { name: name.to_owned(), wins, draws, losses, kinds, phases, clock, costliest }
    }
}

/// A mistake or a forfeit.
#[derive(Clone, Copy)]
pub(super) struct Lapse {
    pub(super) game: u64,
    pub(super) moves_before: usize,
    player: Player,
    kind: Kind,
    phase: Phase,
    /// In hundredths of a bean.
    cost: i32,
    points: f64,
}

impl Lapse {
    fn of_move(mistake: Mistake) -> Lapse {
        let Mistake { game, annotation, kind, phase, points } = mistake;
        let Annotation { number, player, cost, .. } = annotation;
        Lapse { game, moves_before: number - 1, player, kind, phase, cost, points }
    }

    /// The forfeit that lost this game, if one did. It costs all the points that the offender could
    /// still expect from the last position.
    fn of_forfeit(game: &Reviewed) -> Option<Lapse> {
        let record = &game.record;
        let for_mover = game.end?;
        let player = record.offender()?;
        if record.result != Outcome::Win(player.opponent()) {
            return None;
        }
        let end = record.positions().pop()?;
        let for_offender = if end.mover() == player { for_mover } else { for_mover.negated() };
        let kind = if record.termination == Termination::Time { Kind::Time } else { Kind::Forfeit };
        let points = worth(&end, for_offender);
        let phase = Phase::of(&end);
        let moves_before = record.moves.len();
        Some(Lapse { game: record.game, moves_before, player, kind, phase, cost: 0, points })
    }

    fn gravity(&self) -> Gravity {
        Gravity::new(self.points, self.cost)
    }
}

/// An empty row for each name.
fn empty_rows<T: Copy>(names: &[T]) -> Vec<Row<T>> {
    names
        .iter()
        .map(|&name| Row { name, own: Total::default(), opponents: Total::default(), worst: None })
        .collect()
}

impl<T> Row<T> {
    /// Counts a lapse of a game in which the engine was `own_side`.
    fn add(&mut self, lapse: Lapse, own_side: Player) {
        let is_own = lapse.player == own_side;
        let total = if is_own { &mut self.own } else { &mut self.opponents };
        total.mistakes += 1;
        total.cost += i64::from(lapse.cost);
        total.points += lapse.points;
        if is_own && self.worst.is_none_or(|worst| lapse.gravity() > worst.gravity()) {
            self.worst = Some(lapse);
        }
    }
}
