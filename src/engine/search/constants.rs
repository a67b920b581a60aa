//! The numbers that shape the search. In a build with the feature `train` each is also an option,
//! for `gobeta tune`.

use std::ops::RangeInclusive;

/// Each constant is given as `name = default, as in self-play, in range`.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident = $default:expr, $self_play:expr, in $range:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) struct Constants {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Constants {
            pub(crate) const DEFAULT: Constants = Constants { $($name: $default,)* };
            /// Apart from the defaults, so that tuning leaves the net as it is.
            #[cfg(feature = "train")]
            pub(crate) const SELF_PLAY: Constants = Constants { $($name: $self_play,)* };

            /// Each constant's name, default and range.
            pub(crate) const ALL: &[(&str, i32, RangeInclusive<i32>)] =
                &[$((stringify!($name), $default, $range),)*];

            /// The constant whose name is `key`, with or without its underscores, and its range.
            pub(crate) fn find(&mut self, key: &str) -> Option<(&mut i32, RangeInclusive<i32>)> {
                let all = [$((stringify!($name), &mut self.$name, $range),)*];
                let key = key.replace('_', "");
                for (name, value, range) in all {
                    if name.replace('_', "") == key {
                        return Some((value, range));
                    }
                }
                None
            }
        }
    };
}

constants! {
    /// How many hundredths of the uncertainty a search may add: at once, and for each ply.
    futility_base = 94, 95, in 0..=1000;
    futility_per_ply = 138, 100, in 0..=1000;
    /// The same for what it may take away, which is reverse futility pruning.
    reverse_futility_base = 84, 95, in 0..=1000;
    reverse_futility_per_ply = 91, 100, in 0..=1000;
    /// The depth taken off for ten uncertainties between the estimate and the window.
    distance_reduction = 25, 19, in 0..=100;
    /// How much depth a table entry may lack, and the hundredths of the uncertainty by which it must
    /// clear the window for each ply of that.
    shallow_entry_reach = 8, 0, in 0..=40;
    shallow_entry_margin = 37, 0, in 0..=1000;
    /// The hundredths of the way that a leaf moves to its parent's estimate: up, and down.
    blend_up = 33, 0, in 0..=100;
    blend_down = 9, 0, in 0..=100;
    /// The plies taken off the first look at a late move of the root.
    root_reduction = 1, 0, in 0..=3;
    /// The depth taken off any later move, and for ten units of its gap in policy.
    late_move_reduction = 2, 4, in 0..=40;
    policy_reduction = 37, 38, in 0..=200;
    /// The widest gap in policy at which a move is still searched: at once, and for each ply.
    pruning_base = 465, 360, in 0..=2000;
    pruning_per_ply = 164, 175, in 0..=1000;
    /// How far a score is expected to move from one depth to the next.
    aspiration_window = 70, 60, in 1..=1000;
    /// The most that a live bean is worth for its own sake, and the score below which it counts.
    contempt = 10, 0, in 0..=50;
    contempt_below = -50, 0, in -2000..=2000;
    /// The solver's nodes for each hundred of the search.
    solver_share = 100, 100, in 0..=1000;
    /// The more, the fewer live beans the solver tries for.
    solver_caution = 7, 7, in 0..=40;
}
