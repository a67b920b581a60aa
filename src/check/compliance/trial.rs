//! A check that is no transcript: the referee's own code asks the engine for moves, and judges them.

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64;

use crate::check::conversation::Setup;
use crate::check::failure::Failure;
use crate::client::{Client, Clocks};
use crate::io::Stop;
use crate::rules::{Game, Player};
use crate::settings::MAX_MILLIS;
use crate::settings::{Config, Entry, Layer};

pub(super) struct Trial {
    /// The engine's settings, as they would follow `--engine`.
    pub(super) keys: &'static str,
    /// Lateness is what is tested. Otherwise the engine has the whole timeout for a move.
    pub(super) is_timed: bool,
    pub(super) parts: fn() -> Vec<Part>,
}

/// A game for the engine to take over, against an opponent who moves at random.
pub(super) struct Part {
    pub(super) game: Game,
    pub(super) side: Player,
    /// The most moves that it is asked for.
    pub(super) moves: usize,
}

impl Trial {
    /// A failure, if there was one. `own_keys` are the settings that the engine will be entered with.
    pub(super) fn run(
        &self,
        setup: &Setup,
        own_keys: &[String],
        seed: u64,
    ) -> anyhow::Result<Option<Failure>> {
        let keys = self.keys.split(' ').chain(own_keys.iter().map(String::as_str));
        // An engine that reads the wrong clock then takes far too long.
        let (entrant, rival) = (self.enter(setup, keys)?, self.enter(setup, ["clock=3600"])?);
        let mut client = match Client::start(&entrant, false, &Stop::default()) {
            Ok(client) => client,
            Err(fault) => anyhow::bail!("{fault}"),
        };
        let mut dice = Pcg64::seed_from_u64(seed);
        let play = |part| play(&mut client, &rival, part, &mut dice);
        Ok((self.parts)().into_iter().try_for_each(play).err())
    }

    fn enter<'a>(
        &self,
        setup: &Setup,
        keys: impl IntoIterator<Item = &'a str>,
    ) -> anyhow::Result<Entry> {
        let margin = if self.is_timed { setup.margin } else { setup.timeout };
        let [margin, timeout] =
            [margin, setup.timeout].map(|it| it.as_millis().min(MAX_MILLIS.into()));
        let mut own = Layer::from_words(&[setup.engine.to_string(), "unlisted-options".into()]);
        setup.engine.env.iter().for_each(|(name, value)| own.set(&format!("env.{name}"), value));
        keys.into_iter().for_each(|key| own.set_word(key));
        for (key, millis) in [("margin", margin), ("timeout", timeout), ("handshake", timeout)] {
            own.set(key, millis.to_string());
        }
        Ok(Config { engines: vec![own], ..Config::default() }.entries()?.remove(0))
    }
}

fn play(client: &mut Client, rival: &Entry, part: Part, dice: &mut Pcg64) -> Result<(), Failure> {
    let Part { mut game, side, mut moves } = part;
    client.new_game(game.rules())?;
    let mut entries = [&client.entry, rival];
    entries.swap(0, side.index());
    let mut clocks = Clocks::new(entries);
    while let position = game.position()
        && let Some(random) = position.moves().choose(dice)
        && moves > 0
    {
        if position.mover() != side {
            game.play(random.into()).map_err(|why| Failure::new(None, why))?;
        } else if let Err(fault) = client.play(&mut game, &mut clocks) {
            let mut failure = Failure::from(fault);
            failure.cause += &format!("; the position was {}", position.sealed());
            return Err(failure);
        } else {
            moves -= 1;
        }
    }
    Ok(())
}
