//! The toll: what a player must lose to get his beans past his opponent's claims.
//!
//! No lap passes a claim without leaving a bean, and beans are hard to gather for one lap, since a
//! last bean that meets others is sown on at once. So most beans before a claim cost their player
//! something. One that stays there costs him one bean of margin. One that falls in costs him two,
//! for the opponent then scores it.
//!
//! A *stretch* is the last claim on a side and up to `MAX_STRETCH` holes before it. Its toll is the
//! least that its beans can cost, if any of its holes may be lifted and any lap may come in, in any
//! order. Every real game does no more than that to the stretch, so none costs less.

mod lookup;
#[cfg(test)]
mod make;

pub(crate) use lookup::{MAX_STRETCH, toll};
