//! Compiles a piece of work for several kinds of processor, and chooses among them at run time.

/// Does `work` with the widest instructions that this processor has.
///
/// Only what is inlined into `work` gains from them, so its hot parts are `#[inline(always)]`.
#[inline(always)]
pub(crate) fn with_widest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;

        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn in_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx512bw,avx512vl,bmi1,bmi2,popcnt")]
        fn in_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
            if has!("avx512bw") && has!("avx512vl") {
                // SAFETY: the processor has just been found to have all of these.
                return unsafe { in_avx512(work) };
            }
            // SAFETY: as above.
            return unsafe { in_avx2(work) };
        }
    }
    work()
}
