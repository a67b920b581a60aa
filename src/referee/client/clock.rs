//! The time of both players in one game.

use std::time::Duration;

use crate::engine::protocol::Go;
use crate::game::Player;
use crate::referee::settings::{Entry, Limit};

pub(crate) struct Clocks {
    /// p1's and p2's.
    players: [PlayerClock; 2],
}

struct PlayerClock {
    limit: Limit,
    margin: Duration,
    /// The time on the clock plus the margin. Lateness is a debt, so the margin is had only once.
    credit: Option<Duration>,
    moves: u32,
}

impl Clocks {
    pub(crate) fn new(entries: [&Entry; 2]) -> Clocks {
        Clocks { players: entries.map(PlayerClock::new) }
    }

    /// How long the next move may take before it loses, if it is timed.
    pub(super) fn allowance(&self, mover: Player) -> Option<Duration> {
        let clock = &self.players[mover.index()];
        let per_move = clock.limit.movetime.map(|movetime| millis(movetime) + clock.margin);
        [clock.credit, per_move].into_iter().flatten().min()
    }

    /// Takes the time of a move from the mover's clock, and adds its increment and any new period's
    /// time. An opponent with an hourglass gains the time that was used.
    pub(crate) fn spend(&mut self, mover: Player, time: Duration) {
        let clock = &mut self.players[mover.index()];
        let ends_period = clock.moves_to_go() == Some(1);
        clock.moves += 1;
        if let (Some(credit), Some(control)) = (&mut clock.credit, clock.limit.clock) {
            let top_up = if ends_period { control.base } else { 0 };
            let gain = control.increment + top_up;
            *credit = credit.saturating_sub(time) + millis(gain);
        }
        let other = &mut self.players[mover.opponent().index()];
        if other.limit.clock.is_some_and(|control| control.hourglass) {
            other.credit = other.credit.map(|credit| credit + time);
        }
    }

    /// The `go` that tells the mover its limits and both clocks.
    pub(crate) fn go(&self, mover: Player) -> Go {
        let own = &self.players[mover.index()];
        let mut go = Go {
            movetime: own.limit.movetime.map(signed),
            depth: own.limit.depth.map(signed),
            nodes: own.limit.nodes.map(signed),
            ..Go::default()
        };
        if own.credit.is_some() {
            // UGI wants all four fields, so an opponent without a clock is shown with the mover's.
            for (side, clock) in self.players.iter().enumerate() {
                let clock = if clock.credit.is_some() { clock } else { own };
                go.time[side] = clock.shown();
                go.increment[side] = clock.limit.clock.map(|control| signed(control.increment));
            }
            go.movestogo = own.moves_to_go().map(signed);
        }
        go
    }
}

impl PlayerClock {
    fn new(entry: &Entry) -> PlayerClock {
        let Entry { limit, margin, .. } = *entry;
        let credit = limit.clock.map(|control| millis(control.initial() + margin));
        PlayerClock { limit, margin: millis(margin), credit, moves: 0 }
    }

    /// The moves until the clock is topped up, if it ever is.
    fn moves_to_go(&self) -> Option<u32> {
        let moves = self.limit.clock?.moves?;
        Some(moves.get() - self.moves % moves)
    }

    /// The milliseconds left, as the engine is told them. Never 0, which some take for no clock.
    fn shown(&self) -> Option<i64> {
        let left = self.credit?.saturating_sub(self.margin);
        Some(signed(left.as_millis()).max(1))
    }
}

fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn signed(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Player::{P1, P2};

    /// An engine whose clock is "none" searches to depth 3.
    fn clocks(controls: [&str; 2]) -> Clocks {
        let entries = controls.map(|control| {
            let clock = control.parse().ok();
            let limit = Limit { clock, depth: clock.is_none().then_some(3), ..Limit::default() };
            Entry { limit, margin: 50, ..Entry::default() }
        });
        Clocks::new(entries.each_ref())
    }

    #[test]
    fn a_period_tops_the_clock_up_and_an_hourglass_runs_into_the_other() {
        let mut clocks = clocks(["2/1", "hg1"]);
        for (p1, p2, moves) in [(1000, 1000, 2), (700, 1300, 1), (1400, 1600, 2)] {
            let told = format!("go p1time {p1} p2time {p2} p1inc 0 p2inc 0 movestogo {moves}");
            assert_eq!(clocks.go(P1).to_string(), told);
            clocks.spend(P1, millis(300));
        }
    }

    #[test]
    fn lateness_is_carried_over_and_the_increment_comes_after_the_move() {
        let mut clocks = clocks(["1+0.01", "none"]);
        assert_eq!([P1, P2].map(|it| clocks.allowance(it)), [Some(millis(1050)), None]);
        clocks.spend(P1, millis(400));
        assert_eq!(clocks.go(P1).to_string(), "go p1time 610 p2time 610 p1inc 10 p2inc 10");
        assert_eq!(clocks.go(P2).to_string(), "go depth 3");
        clocks.spend(P1, millis(650));
        assert_eq!((clocks.allowance(P1), clocks.go(P1).time[0]), (Some(millis(20)), Some(1)));
    }
}
