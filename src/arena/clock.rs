//! One player's time in one game.

use std::time::Duration;

use crate::protocol::Go;
use crate::records::Entrant;
use crate::rules::Player;

pub(super) struct Clock<'a> {
    entrant: &'a Entrant,
    /// The time on the clock plus the margin. Lateness is a debt, so the margin is had only once.
    credit: Option<Duration>,
    moves: u32,
}

impl<'a> Clock<'a> {
    pub(super) fn new(entrant: &'a Entrant) -> Clock<'a> {
        let credit = entrant.limit.clock.map(|control| millis(control.base + entrant.margin));
        Clock { entrant, credit, moves: 0 }
    }

    /// How long the next move may take before it loses.
    pub(super) fn allowance(&self) -> Duration {
        let Entrant { limit, margin, timeout, .. } = self.entrant;
        let per_move = limit.movetime.map(|movetime| millis(movetime + margin));
        self.credit.into_iter().chain(per_move).min().unwrap_or(millis(*timeout))
    }

    /// The moves until the clock is topped up, if it ever is.
    fn moves_to_go(&self) -> Option<u32> {
        let moves = self.entrant.limit.clock?.moves?;
        Some(moves.get() - self.moves % moves)
    }

    /// Never 0, which some engines take for no clock at all.
    fn shown(&self) -> Option<i64> {
        let left = self.credit?.saturating_sub(millis(self.entrant.margin));
        Some(signed(left.as_millis()).max(1))
    }
}

/// Takes the time of a move from the mover's clock.
pub(super) fn spend(clocks: &mut [Clock<'_>; 2], mover: Player, time: Duration) {
    let clock = &mut clocks[mover.index()];
    let ends_period = clock.moves_to_go() == Some(1);
    clock.moves += 1;
    if let (Some(credit), Some(control)) = (&mut clock.credit, clock.entrant.limit.clock) {
        let gain = control.increment + if ends_period { control.base } else { 0 };
        *credit = credit.saturating_sub(time) + millis(gain);
    }
    let other = &mut clocks[mover.opponent().index()];
    if other.entrant.limit.clock.is_some_and(|control| control.hourglass) {
        other.credit = other.credit.map(|credit| credit + time);
    }
}

/// The `go` for `mover`, from p1's and p2's clocks.
pub(super) fn go(clocks: &[Clock<'_>; 2], mover: Player) -> Go {
    let own = &clocks[mover.index()];
    let limit = own.entrant.limit;
    let mut go = Go {
        movetime: limit.movetime.map(signed),
        depth: limit.depth.map(signed),
        nodes: limit.nodes.map(signed),
        ..Go::default()
    };
    if limit.clock.is_some() {
        let increment = |clock: &Clock<'_>| Some(signed(clock.entrant.limit.clock?.increment));
        // UGI wants all four fields, so an opponent without a clock is shown with the mover's.
        let clocks =
            clocks.each_ref().map(|clock| if clock.credit.is_some() { clock } else { own });
        go.time = clocks.map(Clock::shown);
        go.increment = clocks.map(increment);
        go.movestogo = own.moves_to_go().map(signed);
    }
    go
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
    use crate::records::Limit;

    fn entrant(limit: Limit) -> Entrant {
        Entrant { limit, margin: 50, timeout: 9000, ..Entrant::default() }
    }

    #[test]
    fn a_period_tops_the_clock_up_and_an_hourglass_runs_into_the_other() {
        let engines =
            ["2/1", "hg1"].map(|it| entrant(Limit { clock: it.parse().ok(), ..Limit::default() }));
        let mut clocks = engines.each_ref().map(Clock::new);
        for (p1, p2, moves) in [(1000, 1000, 2), (700, 1300, 1), (1400, 1600, 2)] {
            let told = format!("go p1time {p1} p2time {p2} p1inc 0 p2inc 0 movestogo {moves}");
            assert_eq!(go(&clocks, Player::P1).to_string(), told);
            spend(&mut clocks, Player::P1, millis(300));
        }
    }

    #[test]
    fn lateness_is_carried_over_and_the_increment_comes_after_the_move() {
        let timed = entrant(Limit { clock: "1+0.01".parse().ok(), ..Limit::default() });
        let fixed = entrant(Limit { depth: Some(3), ..Limit::default() });
        let mut clocks = [Clock::new(&timed), Clock::new(&fixed)];
        assert_eq!(clocks.each_ref().map(Clock::allowance), [millis(1050), millis(9000)]);
        spend(&mut clocks, Player::P1, millis(400));
        assert_eq!(
            go(&clocks, Player::P1).to_string(),
            "go p1time 610 p2time 610 p1inc 10 p2inc 10"
        );
        assert_eq!(go(&clocks, Player::P2).to_string(), "go depth 3");
        spend(&mut clocks, Player::P1, millis(650));
        assert_eq!((clocks[0].allowance(), clocks[0].shown()), (millis(20), Some(1)));
    }
}
