//! A move that cost something: how much of the game's point, in which phase, and of what kind.

use serde::Serialize;

use super::beans::Beans;
use super::review::Annotation;
use crate::engine::eval::BEAN;
use crate::game::{Hole, Node, Player, Position, Rules};

/// A move is a mistake if it costs this much of a point, or this many beans.
const LEAST_POINTS: f64 = 0.1;
const LEAST_BEANS: i32 = 3;
/// An estimated lead of this many beans is worth 73% of the point. The search's own chances are
/// far sharper, and would turn the noise of a quick search into lost games.
const SCALE: f64 = 2.0;
/// The ending begins when a third of the beans are still live.
const ENDING: i32 = 18;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    Race,
    Middle,
    Ending,
}

/// A move has the first kind that fits it.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Time,
    Forfeit,
    Pick,
    MissedClaim,
    WrongClaim,
    AllowedClaim,
    LostBeans,
    Other,
}

#[derive(Serialize)]
pub(super) struct Mistake {
    pub(super) game: u64,
    #[serde(flatten)]
    pub(super) annotation: Annotation,
    /// What it took from the mover's expected result, of which a win is 1.
    pub(super) points: f64,
    pub(super) phase: Phase,
    pub(super) kind: Kind,
}

impl Mistake {
    /// The move as a mistake of game number `game`. `None` if it cost too little to tell from the
    /// search's noise.
    pub(super) fn of(game: u64, rules: Rules, annotation: &Annotation) -> Option<Mistake> {
        let Annotation { fen, score, best_score, cost, exact, .. } = *annotation;
        let before = worth(&fen, Beans { hundredths: best_score, exact });
        let after = worth(&fen, Beans { hundredths: score, exact });
        let points = before - after;
        if points < LEAST_POINTS && cost < LEAST_BEANS * BEAN {
            return None;
        }
        Some(Mistake {
            game,
            annotation: *annotation,
            points,
            phase: Phase::of(&fen),
            kind: Kind::of(rules, annotation),
        })
    }

    pub(super) fn gravity(&self) -> Gravity {
        Gravity::new(self.points, self.annotation.cost)
    }
}

/// Orders mistakes by the points as they are shown, and then by the beans.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gravity {
    tenths_of_a_point: i32,
    cost: i32,
}

impl Gravity {
    pub(super) fn new(points: f64, cost: i32) -> Gravity {
        Gravity { tenths_of_a_point: (points * 10.0).round() as i32, cost }
    }
}

/// The result that a player can expect from a `lead` in this position, from 0 for a loss to 1 for a
/// win. A proved lead settles it, and an estimate goes through a logistic curve.
pub(super) fn worth(position: &Position, lead: Beans) -> f64 {
    // A race's exact score is an average over the picks, and settles no result.
    if lead.exact && !position.is_race() {
        return match lead.hundredths {
            1.. => 1.0,
            0 => 0.5,
            ..0 => 0.0,
        };
    }
    let beans = f64::from(lead.hundredths) / f64::from(BEAN);
    1.0 / (1.0 + libm::exp(-beans / SCALE))
}

impl Phase {
    pub(super) const ALL: [Phase; 3] = [Phase::Race, Phase::Middle, Phase::Ending];

    pub(super) fn of(position: &Position) -> Phase {
        if position.is_race() {
            return Phase::Race;
        }
        let (node, _) = Node::new(position);
        if node.live() > ENDING { Phase::Middle } else { Phase::Ending }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Phase::Race => "The race",
            Phase::Middle => "The middle",
            Phase::Ending => "The ending",
        }
    }
}

impl Kind {
    pub(super) const ALL: [Kind; 8] = {
        use Kind::*;
        [Time, Forfeit, Pick, MissedClaim, WrongClaim, AllowedClaim, LostBeans, Other]
    };

    /// Finds the kind of a mistake by comparing the positions after the played move and the best
    /// one.
    fn of(rules: Rules, annotation: &Annotation) -> Kind {
        let Annotation { fen, player, hole, best, .. } = *annotation;
        if fen.is_race() {
            return Kind::Pick;
        }
        let after_played = after(rules, &fen, hole);
        let after_best = after(rules, &fen, best);
        if has_new_claim(&fen, &after_played) {
            Kind::WrongClaim
        } else if has_new_claim(&fen, &after_best) {
            Kind::MissedClaim
        } else if opponent_can_claim(rules, &after_played, player)
            && !opponent_can_claim(rules, &after_best, player)
        {
            Kind::AllowedClaim
        } else if lead_in_claims(&after_played, player) < lead_in_claims(&after_best, player) {
            Kind::LostBeans
        } else {
            Kind::Other
        }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Kind::Time => "Lost on time",
            Kind::Forfeit => "Forfeited",
            Kind::Pick => "Made a poor pick",
            Kind::MissedClaim => "Missed a claim",
            Kind::WrongClaim => "Made a poor claim",
            Kind::AllowedClaim => "Allowed a claim",
            Kind::LostBeans => "Gave up beans at once",
            Kind::Other => "Other, deeper mistakes",
        }
    }
}

/// The position after a move. An illegal one changes nothing.
fn after(rules: Rules, position: &Position, hole: Hole) -> Position {
    rules.play(position, hole.into()).unwrap_or(*position)
}

fn has_new_claim(before: &Position, after: &Position) -> bool {
    Hole::all().any(|hole| before.claimant(hole) != after.claimant(hole))
}

/// Whether the opponent of `player` is to move, and has a move that claims a hole.
fn opponent_can_claim(rules: Rules, position: &Position, player: Player) -> bool {
    let claims = |reply| has_new_claim(position, &after(rules, position, reply));
    position.mover() != player && position.moves().any(claims)
}

/// The beans in `player`'s claims, less those in the opponent's.
fn lead_in_claims(position: &Position, player: Player) -> i32 {
    let mut lead = 0;
    for hole in Hole::all() {
        let beans = i32::from(position.beans(hole));
        match position.claimant(hole) {
            Some(owner) if owner == player => lead += beans,
            Some(_) => lead -= beans,
            None => {}
        }
    }
    lead
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_named_by_what_the_better_move_does_at_once() {
        let kind = |fen: &str, holes: [u8; 2]| {
            let fen = fen.parse().unwrap();
            let [hole, best] = holes.map(|it| Hole::new(it).unwrap());
            let player = crate::Player::P1;
            let score = -100;
            let best_score = 100;
            let cost = 200;
            let annotation = Annotation {
                number: 1,
                player,
                fen,
                hole,
                score,
                best,
                best_score,
                cost,
                exact: true,
            };
            let mistake = Mistake::of(1, Rules::default(), &annotation).unwrap();
            assert_eq!(mistake.points, 1.0);
            mistake.kind.words()
        };
        let claim = "1,0,0,0,0,0,0,0,1/3,0,0,0,0,0,0,0,1 p1 9";
        assert_eq!(
            [[1, 9], [9, 1]].map(|it| kind(claim, it)),
            ["Missed a claim", "Made a poor claim"]
        );
        let threat = "3,0,0,0,0,1,0,0,0/0,0,0,0,0,0,0,0,1 p1 9";
        assert_eq!(kind(threat, [6, 1]), "Allowed a claim");
        let gift = "1,4*,0,0,0,1,0,0,0/1,0,0,0,0,0,0,0,0 p1 9";
        assert_eq!(
            [[1, 6], [6, 1]].map(|it| kind(gift, it)),
            ["Gave up beans at once", "Other, deeper mistakes"]
        );
    }
}
