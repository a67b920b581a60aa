//! One player's time in one game.

use std::time::Duration;

use crate::protocol::Go;
use crate::records::Entrant;
use crate::rules::Player;

pub(super) struct Clock<'a> {
    entrant: &'a Entrant,
    /// The time on the clock plus the margin. Lateness is a debt, so the margin is had only once.
    credit: Option<Duration>,
}

impl<'a> Clock<'a> {
    pub(super) fn new(entrant: &'a Entrant) -> Clock<'a> {
        let credit = entrant.limit.clock.map(|control| millis(control.base + entrant.margin));
        Clock { entrant, credit }
    }

    /// How long the next move may take before it loses.
    pub(super) fn allowance(&self) -> Duration {
        let Entrant { limit, margin, timeout, .. } = self.entrant;
        let per_move = limit.movetime.map(|movetime| millis(movetime + margin));
        self.credit.into_iter().chain(per_move).min().unwrap_or(millis(*timeout))
    }

    pub(super) fn spend(&mut self, time: Duration) {
        if let (Some(credit), Some(control)) = (&mut self.credit, self.entrant.limit.clock) {
            *credit = credit.saturating_sub(time) + millis(control.increment);
        }
    }

    /// Never 0, which some engines take for no clock at all.
    fn shown(&self) -> Option<i64> {
        let left = self.credit?.saturating_sub(millis(self.entrant.margin));
        Some(signed(left.as_millis()).max(1))
    }
}

/// The `go` for `mover`, from p1's and p2's clocks.
pub(super) fn go(clocks: &[Clock<'_>; 2], mover: Player) -> Go {
    let limit = clocks[mover.index()].entrant.limit;
    let mut go = Go {
        movetime: limit.movetime.map(signed),
        depth: limit.depth.map(signed),
        nodes: limit.nodes.map(signed),
        ..Go::default()
    };
    if limit.clock.is_some() {
        let increment = |clock: &Clock<'_>| Some(signed(clock.entrant.limit.clock?.increment));
        go.time = clocks.each_ref().map(Clock::shown);
        go.increment = clocks.each_ref().map(increment);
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
    use crate::process::CommandLine;
    use crate::records::Limit;

    fn entrant(limit: Limit) -> Entrant {
        let (name, command) = ("a".into(), CommandLine::new("a", [""; 0]));
        let options = Default::default();
        Entrant {
            name,
            command,
            options,
            limit,
            margin: 50,
            timeout: 9000,
            show_pick: false,
            simple: false,
        }
    }

    #[test]
    fn lateness_is_carried_over_and_the_increment_comes_after_the_move() {
        let timed = entrant(Limit { clock: "1+0.01".parse().ok(), ..Limit::default() });
        let fixed = entrant(Limit { depth: Some(3), ..Limit::default() });
        let mut clocks = [Clock::new(&timed), Clock::new(&fixed)];
        assert_eq!(clocks.each_ref().map(Clock::allowance), [millis(1050), millis(9000)]);
        clocks[0].spend(millis(400));
        assert_eq!(go(&clocks, Player::P1).to_string(), "go p1time 610 p1inc 10");
        assert_eq!(go(&clocks, Player::P2).to_string(), "go depth 3");
        clocks[0].spend(millis(650));
        assert_eq!((clocks[0].allowance(), clocks[0].shown()), (millis(20), Some(1)));
    }
}
