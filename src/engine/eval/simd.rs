//! The one choice of instruction set: the widest that the processor has, and `GOBETA_SIMD` allows.

use std::fmt;
use std::sync::LazyLock;

use crate::io::expected;

const VARIABLE: &str = "GOBETA_SIMD";

/// From the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Set {
    Scalar,
    Neon,
    /// With BMI1, BMI2 and POPCNT.
    Avx2,
    /// Its BW, DQ and VL parts, with all that `Avx2` has.
    Avx512,
}

const NAMES: [(Set, &str); 4] =
    [(Set::Scalar, "scalar"), (Set::Neon, "neon"), (Set::Avx2, "avx2"), (Set::Avx512, "avx512")];

impl Set {
    /// Whether this processor has the instructions.
    fn is_available(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        use std::arch::is_x86_feature_detected as has;
        match self {
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt"),
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => {
                Set::Avx2.is_available() && has!("avx512bw") && has!("avx512dq") && has!("avx512vl")
            }
            #[cfg(target_arch = "aarch64")]
            Set::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            other => other == Set::Scalar,
        }
    }
}

/// An instruction set that this processor has. No other can be made, and the kernels rely on that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Simd(Set);

impl Simd {
    pub(crate) const SCALAR: Simd = Simd(Set::Scalar);

    /// Every set that the processor has, the widest last.
    pub(crate) fn available() -> impl Iterator<Item = Simd> {
        NAMES.into_iter().map(|(set, _)| set).filter(|set| set.is_available()).map(Simd)
    }

    /// The set that the environment asks for, or why it makes no sense.
    pub(crate) fn from_environment() -> Result<Simd, String> {
        let text = std::env::var_os(VARIABLE).unwrap_or_default();
        let text = text.to_string_lossy();
        let word = text.trim();
        let widest_allowed = match NAMES.iter().find(|(_, name)| word.eq_ignore_ascii_case(name)) {
            Some(&(set, _)) => set,
            None if word.is_empty() => Set::Avx512,
            None => {
                let cause = expected("scalar, avx2, avx512 or neon", word);
                return Err(format!("{VARIABLE}: {cause}"));
            }
        };
        let allowed = Simd::available().filter(|simd| simd.set() <= widest_allowed);
        Ok(allowed.last().unwrap_or(Simd::SCALAR))
    }

    /// The set in use. Every way into the crate has refused a bad environment before this is asked.
    #[inline(always)]
    pub(crate) fn chosen() -> Simd {
        static CHOSEN: LazyLock<Simd> =
            LazyLock::new(|| Simd::from_environment().unwrap_or(Simd::SCALAR));
        *CHOSEN
    }

    #[inline(always)]
    pub(super) fn set(self) -> Set {
        self.0
    }

    /// Does `work`, compiled for this set.
    ///
    /// Only what is inlined into `work` gains from it, so its hot parts are `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn in_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx512bw,avx512vl,bmi1,bmi2,popcnt")]
        fn in_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Simd` is a set that the processor has.
            Set::Avx512 => unsafe { in_avx512(work) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Set::Avx2 => unsafe { in_avx2(work) },
            _ => work(),
        }
    }

    /// The vector sets, for a test to compare with the scalar one. There must be some.
    #[cfg(test)]
    pub(crate) fn to_compare() -> Vec<Simd> {
        let sets: Vec<Simd> = Simd::available().skip(1).collect();
        let has_kernels = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));
        assert!(!sets.is_empty() || !has_kernels, "this processor has no vector path to test");
        sets
    }
}

/// Does `work` in the chosen set. See [`Simd::run`].
#[inline(always)]
pub(crate) fn with_widest<R>(work: impl FnOnce() -> R) -> R {
    Simd::chosen().run(work)
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, name) = NAMES[self.set() as usize];
        f.pad(name)
    }
}
