//! Labels and games of self-play as columns, with a row for each position.

use super::games::lead;
use super::observation::{ACTIONS, OBSERVATION_SIZE, action_mask, observe};
use crate::game::Position;
use crate::tools::labels::{Label, LabelledGame};

#[derive(Default)]
pub(crate) struct LabelColumns {
    pub(crate) positions: Vec<Position>,
    pub(crate) observations: Vec<[u8; OBSERVATION_SIZE]>,
    pub(crate) masks: Vec<[u8; ACTIONS]>,
    /// An illegal action has minus infinity, which neither a maximum nor a softmax chooses.
    pub(crate) scores: Vec<[f32; ACTIONS]>,
    pub(crate) exact: Vec<[bool; ACTIONS]>,
    pub(crate) nodes: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct SelfPlayColumns {
    pub(crate) labels: LabelColumns,
    /// The number of the row's game, from 0.
    pub(crate) games: Vec<u32>,
    /// The action that was played.
    pub(crate) actions: Vec<u8>,
    /// The mover's lead at the end of that game.
    pub(crate) margins: Vec<i8>,
}

impl LabelColumns {
    /// Adds a row for the label's position.
    pub(crate) fn push(&mut self, label: &Label) {
        let mut scores = [f32::NEG_INFINITY; ACTIONS];
        let mut exact = [false; ACTIONS];
        for scored in &label.moves {
            scores[scored.hole.offset()] = scored.score as f32;
            exact[scored.hole.offset()] = scored.exact;
        }
        self.positions.push(label.position);
        self.observations.push(observe(&label.position, label.position.mover()));
        self.masks.push(action_mask(&label.position));
        self.scores.push(scores);
        self.exact.push(exact);
        self.nodes.push(label.nodes);
    }
}

impl SelfPlayColumns {
    /// Adds a row for each move of a game, which gets the next number.
    pub(crate) fn push(&mut self, played: &LabelledGame) {
        let number = self.games.last().map_or(0, |last| last + 1);
        for (label, hole) in played.labels.iter().zip(played.game.holes()) {
            self.labels.push(label);
            self.games.push(number);
            self.actions.push(hole.offset() as u8);
            self.margins.push(lead(played.game.score(), hole.side()));
        }
    }
}
