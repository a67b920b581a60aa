//! A move taken apart into its laps, to be shown to a person. `Relay` and `Race` do the sowing.

use std::fmt;

use super::board::{Board, MAX_LAPS, Relay};
use super::hole::{Hole, Move, Player};
use super::position::{Position, Turn, turned_to};
use super::race::Race;
use super::ruleset::Rules;

/// What a lap's last bean brought about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Landing {
    /// Its hole is lifted for another lap.
    Relay,
    /// Its hole was empty, so the sowing ends.
    Empty,
    /// It made four in a hole on the other side, which the player claims.
    NewClaim,
    /// It fell into a claim, so the sowing ends.
    OldClaim,
    /// The relay would go on, but has had all the laps allowed.
    Limit,
}

/// One lifting and sowing of a hole. A move is a relay of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Lap {
    /// Who sows it.
    pub player: Player,
    /// The hole that is lifted.
    pub from: Hole,
    /// The beans that it held.
    pub beans: u8,
    /// The hole that gets the last of them.
    pub to: Hole,
    /// What that bean brings about.
    pub landing: Landing,
}

/// The laps of a legal move, in the order in which they end.
pub(super) fn laps(rules: Rules, position: &Position, hole: Hole) -> Vec<Lap> {
    let mut laps = Vec::new();
    for moment in trace(rules, position, hole) {
        for Hand { player, from, lifted, at, landing, .. } in moment.hands {
            if let Some(landing) = landing {
                laps.push(Lap { player, from, beans: lifted, to: at, landing });
            }
        }
    }
    laps
}

/// A player's hand, during a lap or at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Hand {
    pub(crate) player: Player,
    /// The hole that was lifted for this lap, and the beans that it held.
    pub(crate) from: Hole,
    pub(crate) lifted: u8,
    /// The hole that the hand is over, and the beans still in it.
    pub(crate) at: Hole,
    pub(crate) holding: u8,
    /// Present once the lap's last bean has fallen.
    pub(crate) landing: Option<Landing>,
}

/// The moment at which a lap's last bean has fallen, and nothing more is lifted yet.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    /// Only its holes mean anything.
    pub(crate) board: Position,
    /// The hands in play: one in a turn, and up to two in the race.
    pub(crate) hands: Vec<Hand>,
}

/// The moments of a legal move. The first pick has none, and the second has all of the race.
pub(crate) fn trace(rules: Rules, position: &Position, hole: Hole) -> Vec<Moment> {
    match position.turn {
        Turn::Play(_) => trace_turn(rules, position, hole),
        Turn::SecondPick(Move::Hole(first)) => trace_race(position, [first, hole]),
        Turn::FirstPick | Turn::SecondPick(Move::Sealed) => Vec::new(),
    }
}

/// The end of each lap of an alternating turn that starts at `from`.
fn trace_turn(rules: Rules, position: &Position, mut from: Hole) -> Vec<Moment> {
    let player = position.mover();
    let may_claim = !rules.bars_claims(position.board, position.played);
    let mut relay = Relay::new(position.board(), from.offset());
    let mut before = *position;
    let mut moments = Vec::new();
    for lap in 1..=MAX_LAPS {
        // While claims are barred, a four that would be claimed is lifted and sown on.
        let goes_on = relay.sow_lap() || (!may_claim && relay.would_claim());
        let after = if may_claim { relay.finish() } else { relay.finish_without_claim() };
        let board = Position { board: turned_to(player.opponent(), after), ..before };
        let lifted = before.beans(from);
        let at = hole_at(from.index() + usize::from(lifted));
        let landing = if !goes_on {
            last_landing(&before, &board, at)
        } else if lap < MAX_LAPS {
            Landing::Relay
        } else {
            Landing::Limit
        };
        let hand = Hand { player, from, lifted, at, holding: 0, landing: Some(landing) };
        moments.push(Moment { board, hands: vec![hand] });
        if !goes_on {
            break;
        }
        before = board;
        from = at;
    }
    moments
}

/// Why a turn ended at the hole `at`, from the boards before and after its last lap.
fn last_landing(before: &Position, after: &Position, at: Hole) -> Landing {
    if before.claimant(at).is_some() {
        Landing::OldClaim
    } else if after.claimant(at).is_some() {
        Landing::NewClaim
    } else {
        Landing::Empty
    }
}

/// The lifting of both picks, and then each tick at which either hand ends a lap.
fn trace_race(position: &Position, picks: [Hole; 2]) -> Vec<Moment> {
    let mut race = Race::new(position.board, picks);
    let mut hands =
        picks.map(|pick| Hand::lifting(pick.side(), pick, position.beans(pick))).to_vec();
    let mut moments = vec![race_moment(position, &race, &hands)];
    while !hands.is_empty() {
        race.tick();
        for hand in &mut hands {
            hand.follow(&race);
        }
        if hands.iter().any(|hand| hand.landing.is_some()) {
            moments.push(race_moment(position, &race, &hands));
        }
        // A hand that ended a lap starts its next, or is left with no beans and drops out.
        for hand in &mut hands {
            if hand.landing.is_some() {
                *hand = Hand::lifting(hand.player, hand.at, race.hand(hand.player).beans);
            }
        }
        hands.retain(|hand| race.hand(hand.player).beans > 0);
    }
    moments
}

/// A snapshot of the race after its last tick, with the beans of a relay not yet lifted.
fn race_moment(position: &Position, race: &Race, hands: &[Hand]) -> Moment {
    let mut holes = race.holes;
    // The race lifts in the tick that ends a lap, and a moment comes just before that.
    for hand in hands.iter().filter(|hand| hand.landing == Some(Landing::Relay)) {
        holes[hand.at.index()] = race.hand(hand.player).beans;
    }
    let board = Position { board: Board::unclaimed(holes), ..*position };
    Moment { board, hands: hands.to_vec() }
}

/// The hole at this place, counted from hole 1 and round the board as often as need be.
fn hole_at(index: usize) -> Hole {
    Hole::seen_by(Player::P1, index)
}

impl Hand {
    /// A hand that has just lifted `lifted` beans from the hole `from`, and has sown none.
    fn lifting(player: Player, from: Hole, lifted: u8) -> Hand {
        Hand { player, from, lifted, at: from, holding: lifted, landing: None }
    }

    /// Drops the bean that this player dropped in the race's last tick.
    fn follow(&mut self, race: &Race) {
        let racing = race.hand(self.player);
        self.at = hole_at(racing.at);
        self.holding -= 1;
        self.landing = if self.holding > 0 {
            None
        } else if racing.beans > 0 {
            // The race has lifted for the next lap already.
            Some(Landing::Relay)
        } else if race.holes[racing.at] == 1 {
            Some(Landing::Empty)
        } else {
            Some(Landing::Limit)
        };
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Hand { player, from, lifted, at, holding, landing } = *self;
        let then = match landing {
            None if holding == lifted => {
                return write!(f, "{player} lifts {lifted} from hole {at}.");
            }
            None => return write!(f, "{player} is at hole {at}, with {holding} still in hand."),
            Some(Landing::Relay) => "and goes on from there",
            Some(Landing::Empty) => "which was empty, and stops",
            Some(Landing::NewClaim) => "makes four there, and claims it",
            Some(Landing::OldClaim) => "which is claimed, and stops",
            Some(Landing::Limit) => "and stops at the limit on laps",
        };
        write!(f, "{player} sows {lifted} from hole {from} to hole {at}, {then}.")
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IteratorRandom;

    use super::*;
    use crate::game::position::Start;

    fn holes(position: &Position) -> Vec<(u8, Option<Player>)> {
        Hole::all().map(|hole| (position.beans(hole), position.claimant(hole))).collect()
    }

    fn told(fen: &str, hole: &str) -> Vec<String> {
        let moments = trace(Rules::default(), &fen.parse().unwrap(), hole.parse().unwrap());
        moments.iter().flat_map(|moment| &moment.hands).map(Hand::to_string).collect()
    }

    #[test]
    fn a_trace_keeps_every_bean_and_ends_where_the_move_does() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        for round in 0..500 {
            let rules = Rules::default()
                .with_passing(round % 2 == 0)
                .with_first_turn_claims(round % 3 == 0);
            let mut position = Position::start(if round % 5 < 2 {
                Start::Alternating
            } else {
                Start::Simultaneous
            });
            while let Some(hole) = position.moves().choose(&mut random) {
                let moments = trace(rules, &position, hole);
                for Moment { board, hands } in &moments {
                    let held = hands.iter().map(|hand| hand.holding);
                    assert_eq!(Hole::all().map(|at| board.beans(at)).chain(held).sum::<u8>(), 54);
                }
                let last = moments.last().map_or(position, |moment| moment.board);
                position = rules.play(&position, hole.into()).unwrap();
                assert_eq!(holes(&last), holes(&position));
            }
        }
    }

    #[test]
    fn each_landing_is_told() {
        assert_eq!(
            told("0,0,0,0,0,0,0,1,2/0,0,3,0,0,0,0,0,1 p1", "8"),
            [
                "p1 sows 1 from hole 8 to hole 9, and goes on from there.",
                "p1 sows 3 from hole 9 to hole 12, makes four there, and claims it."
            ]
        );
        assert!(told("4*,0,0,0,0,0,0,1,2/0,0,0,0,0,0,0,0,1 p2", "18")[0].contains("is claimed"));
        let endless = told("3,5,4,3,2,3,2,1,6/1,0,7,1,3,2,4,5,2 p1", "9");
        assert!(endless.len() == 1000 && endless[999].contains("limit"));
    }

    #[test]
    fn an_endless_race_is_told_to_its_limit() {
        let endless = told("3,3,2,1,2,1,3,2,1/2,1,0,1,2,3,2,1,2 race:1", "18");
        assert!(endless.last().unwrap().contains("limit"));
    }

    #[test]
    fn a_hand_in_the_race_is_shown_part_way_through_its_lap() {
        assert_eq!(
            told("1,0,0,0,0,0,0,0,0/3,0,0,0,0,0,0,0,0 race:1", "10"),
            [
                "p1 lifts 1 from hole 1.",
                "p2 lifts 3 from hole 10.",
                "p1 sows 1 from hole 1 to hole 2, which was empty, and stops.",
                "p2 is at hole 11, with 2 still in hand.",
                "p2 sows 3 from hole 10 to hole 13, which was empty, and stops."
            ]
        );
    }
}
