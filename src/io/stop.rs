//! A token that ends long work from another thread.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Ends a search, a proof or a match from another thread. Its clones are the same token.
///
/// It is never reset, so a stop can neither miss the work that it was made for nor reach the next.
///
/// ```
/// let stop = gobeta::Stop::default();
/// let remote = stop.clone();
/// std::thread::spawn(move || remote.set()).join().unwrap();
/// assert!(stop.is_set());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Asks the work to end. It returns soon after, with what it has.
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether this token, or a clone of it, has been set.
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}
