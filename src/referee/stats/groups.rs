//! Sorts engines into the sets that links join, directly or through others.

/// A union-find structure. Each engine starts in a set of its own.
#[derive(Clone)]
pub(crate) struct Groups {
    parents: Vec<usize>,
}

impl Groups {
    pub(crate) fn new(engines: usize) -> Groups {
        Groups { parents: (0..engines).collect() }
    }

    /// The engine that stands for this one's set, which is the lowest of the set. On the way it
    /// shortens the path, so that the next look-up is faster.
    pub(crate) fn leader(&mut self, mut engine: usize) -> usize {
        while self.parents[engine] != engine {
            self.parents[engine] = self.parents[self.parents[engine]];
            engine = self.parents[engine];
        }
        engine
    }

    /// Joins the sets of these two engines.
    pub(crate) fn link(&mut self, engines: [usize; 2]) {
        let [first, second] = engines.map(|engine| self.leader(engine));
        self.parents[first.max(second)] = first.min(second);
    }

    /// The sets of more than one, the largest first. Each is sorted.
    pub(super) fn sets(&mut self) -> Vec<Vec<usize>> {
        let mut sets = vec![Vec::new(); self.parents.len()];
        for engine in 0..self.parents.len() {
            sets[self.leader(engine)].push(engine);
        }
        sets.retain(|members| members.len() > 1);
        sets.sort_by_key(|members| std::cmp::Reverse(members.len()));
        sets
    }
}
