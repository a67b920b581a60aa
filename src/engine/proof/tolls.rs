//! The tolls that the checker may use: those that it has confirmed itself, by how beans are sown.
//!
//! A stretch is a claim of the prover's and the holes before it, on his opponent's side. A bean that
//! ends the game there costs the opponent one bean of margin, and a bean in a claim costs him two.
//! The checker confirms two things of each stretch's toll:
//!
//! - It is no more than the beans in the stretch, if a game can end with them there.
//! - It is no more than the cost of any lap, with its relay, plus the toll of the stretch after it.
//!
//! A game only ever sows laps through the stretch, so by induction no game costs less than the toll.
//! No relay is cut short at its 1,000th lap, since one loses a bean each time that it passes a claim.

use std::sync::OnceLock;

use arrayvec::ArrayVec;

use crate::engine::solver::{MAX_STRETCH, toll};
use crate::game::{Hole, Leftovers, Player, Position, Rules};

/// The cost of a bean in a claim.
const CLAIMED_BEAN: i32 = 2;

/// A toll does not follow from the tolls after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WrongToll;

/// The least margin that `player` must lose to the claims on his side. It is 0 without a claim, and
/// if he would keep the leftovers there.
///
/// The first use of a length of stretch confirms all tolls of that length. It is an error if one
/// fails.
pub(super) fn confirmed_toll(
    position: &Position,
    player: Player,
    rules: Rules,
) -> Result<i32, WrongToll> {
    /// By whether there is passing, and by the length of the stretch.
    static VERDICTS: [[OnceLock<Result<(), WrongToll>>; MAX_STRETCH + 1]; 2] =
        [const { [const { OnceLock::new() }; MAX_STRETCH + 1] }; 2];

    if rules.leftovers == Leftovers::Owner && !rules.passing {
        return Ok(0);
    }
    let Some(stretch) = Stretch::on_side_of(player, position) else { return Ok(0) };
    let length = stretch.0.len();
    let tolls = TollCheck { rules, look_up: toll };
    let verdict = &VERDICTS[usize::from(rules.passing)][length];
    (*verdict.get_or_init(|| tolls.confirm_all(&Stretch::default(), length)))?;
    Ok(tolls.toll_of(&stretch))
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Beans(usize),
    Claim,
}

/// The holes before a claim, in the order of sowing. A hole with `most_beans` stands for any more too.
#[derive(Clone, Default)]
struct Stretch(ArrayVec<Content, MAX_STRETCH>);

/// The count of beans that passes the claim from this hole of a stretch. Any more do the same to
/// the stretch, so they are not told apart.
fn most_beans(hole: usize, length: usize) -> usize {
    // `length - hole` beans end in the claim, and one more goes beyond it.
    length - hole + 1
}

impl Stretch {
    /// The stretch before the last claim on a player's side, if there is one.
    fn on_side_of(player: Player, position: &Position) -> Option<Stretch> {
        let is_claimed = |offset| position.claimant(Hole::seen_by(player, offset)).is_some();
        let claim = (0..9).rfind(|&offset| is_claimed(offset))?;
        let length = claim.min(MAX_STRETCH);
        let mut stretch = Stretch::default();
        for hole in 0..length {
            let offset = claim - length + hole;
            if is_claimed(offset) {
                stretch.0.push(Content::Claim);
            } else {
                let beans = position.beans(Hole::seen_by(player, offset)) as usize;
                stretch.0.push(Content::Beans(beans.min(most_beans(hole, length))));
            }
        }
        Some(stretch)
    }

    /// The stretch and its claim, as the first holes of a packed side.
    fn as_side(&self) -> u64 {
        // Each hole is a field of 7 bits, the first hole lowest. A field of 64 is a claim.
        let mut side = 64;
        for content in self.0.iter().rev() {
            let field = match *content {
                Content::Beans(beans) => beans as u64,
                Content::Claim => 64,
            };
            side = side << 7 | field;
        }
        side
    }

    fn beans_in(&self, hole: usize) -> usize {
        match self.0[hole] {
            Content::Beans(beans) => beans,
            Content::Claim => 0,
        }
    }

    /// The same stretch, with other content in one hole.
    fn with(&self, hole: usize, content: Content) -> Stretch {
        let mut stretch = self.clone();
        stretch.0[hole] = content;
        stretch
    }
}

/// A table of tolls that is to be confirmed.
struct TollCheck {
    rules: Rules,
    look_up: fn(u64, Rules) -> i32,
}

impl TollCheck {
    /// The toll that the table gives a stretch.
    fn toll_of(&self, stretch: &Stretch) -> i32 {
        (self.look_up)(stretch.as_side(), self.rules)
    }

    /// Confirms the toll of every stretch of this `length` that begins with the holes of `start`.
    /// It is an error if one is higher than `most_toll` allows.
    fn confirm_all(&self, start: &Stretch, length: usize) -> Result<(), WrongToll> {
        let hole = start.0.len();
        if hole == length {
            return if self.toll_of(start) <= self.most_toll(start) {
                Ok(())
            } else {
                Err(WrongToll)
            };
        }
        let counts = (0..=most_beans(hole, length)).map(Content::Beans);
        for content in counts.chain([Content::Claim]) {
            let mut longer = start.clone();
            longer.0.push(content);
            self.confirm_all(&longer, length)?;
        }
        Ok(())
    }

    /// The largest toll that the end of the game, and each lap, allow a stretch.
    fn most_toll(&self, stretch: &Stretch) -> i32 {
        let length = stretch.0.len();
        let beans: usize = (0..length).map(|hole| stretch.beans_in(hole)).sum();
        // With passing and a claim, a game goes on while any bean is live.
        let may_end = beans == 0 || !self.rules.passing;
        let mut most = if may_end { beans as i32 } else { i32::MAX };
        for hole in (0..length).filter(|&hole| stretch.beans_in(hole) > 0) {
            most = most.min(self.after_lifting(stretch, hole));
        }
        // A lap from elsewhere. One that goes round the board, and so comes again, counts as two.
        for hand in 1..=length + 1 {
            most = most.min(self.after_sowing(stretch.clone(), 0, hand));
        }
        most
    }

    /// The cost of lifting `hole` and sowing its beans, plus the toll that is then left.
    fn after_lifting(&self, stretch: &Stretch, hole: usize) -> i32 {
        let lifted = stretch.with(hole, Content::Beans(0));
        self.after_sowing(lifted, hole + 1, stretch.beans_in(hole))
    }

    /// The cost of sowing `hand` beans into `hole` and those after it, plus the toll that is then left.
    fn after_sowing(&self, mut stretch: Stretch, hole: usize, hand: usize) -> i32 {
        let length = stretch.0.len();
        let Some(&content) = stretch.0.get(hole) else {
            // This is the claim. Whatever goes beyond it is no longer our concern.
            return CLAIMED_BEAN + self.toll_of(&stretch);
        };
        let cost = match content {
            Content::Claim => CLAIMED_BEAN,
            Content::Beans(beans) => {
                stretch.0[hole] = Content::Beans(most_beans(hole, length).min(beans + 1));
                0
            }
        };
        if hand > 1 {
            cost + self.after_sowing(stretch, hole + 1, hand - 1)
        } else {
            cost + self.after_last_bean(&stretch, hole)
        }
    }

    /// The least cost of the rest of a turn whose lap has just ended in `hole`, plus the toll that
    /// is then left. The turn ends there, relays, or claims the hole.
    fn after_last_bean(&self, stretch: &Stretch, hole: usize) -> i32 {
        let beans = stretch.beans_in(hole);
        if beans < 2 {
            // The hole was empty, or is a claim.
            return self.toll_of(stretch);
        }
        let relayed = self.after_lifting(stretch, hole);
        let may_hold_more = beans == most_beans(hole, stretch.0.len());
        if beans == 4 || (beans < 4 && may_hold_more) {
            let claimed = 4 * CLAIMED_BEAN + self.toll_of(&stretch.with(hole, Content::Claim));
            return relayed.min(claimed);
        }
        relayed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PASSING: Rules = Rules::STANDARD.with_passing(true);

    fn toll_for_p1(side: &str, rules: Rules) -> i32 {
        let position = format!("{side}/1,0,0,0,0,0,0,0,0 p2").parse().unwrap();
        confirmed_toll(&position, Player::P1, rules).unwrap()
    }

    #[test]
    fn beans_before_a_claim_stay_or_pay_to_pass() {
        assert_eq!(toll_for_p1("1,1,1,1,1,1,1,1,1", Rules::STANDARD), 0);
        assert_eq!(toll_for_p1("1,4*,9,0,0,0,0,0,0", Rules::STANDARD), 1);
        assert_eq!(toll_for_p1("1,4*,9,0,0,0,0,0,0", PASSING), 2);
        assert_eq!(toll_for_p1("1,4*,9,0,0,0,0,0,0", Rules::OWNER), 0);
        // Nine beans pass in one lap, but those from farther back leave a trail.
        assert_eq!(toll_for_p1("0,0,0,9,4*,0,0,0,0", Rules::STANDARD), 2);
        assert_eq!(toll_for_p1("9,0,0,0,4*,0,0,0,0", Rules::STANDARD), 5);
    }

    #[test]
    fn every_toll_is_confirmed_and_one_that_is_too_high_is_found() {
        fn spoilt(side: u64, rules: Rules) -> i32 {
            let stretch = [Content::Beans(2), Content::Claim, Content::Beans(1)];
            let is_spoilt = side == Stretch(stretch.into_iter().collect()).as_side();
            toll(side, rules) + i32::from(is_spoilt)
        }
        for rules in [Rules::STANDARD, PASSING] {
            let confirm = |look_up, length| {
                TollCheck { rules, look_up }.confirm_all(&Stretch::default(), length)
            };
            for length in 0..=MAX_STRETCH {
                assert_eq!(confirm(toll, length), Ok(()));
            }
            assert_eq!(confirm(spoilt, 3), Err(WrongToll));
        }
    }
}
