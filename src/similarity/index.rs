//! Who has which piece of shape, and what each piece counts for.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

/// Up to this many hand-ins, every pair is scored.
const MOST_FOR_ALL_PAIRS: usize = 200;
/// In a larger class, a hand-in looks up its rarest pieces until it has seen this many holders,
/// and is scored against the [`CANDIDATES`] that share most of those. So the work is linear.
const HOLDERS_TO_SEE: usize = 10_000;
const CANDIDATES: usize = 16;
/// Rarity is reckoned as if the class had this many more hand-ins that share nothing. So three
/// copies in a class of three still count.
const UNSEEN_HAND_INS: f64 = 5.0;
/// What this share of a class has is the task's, if that is at least [`UNSEEN_HAND_INS`].
const NEARLY_ALL: f64 = 0.9;

/// The digests of a hand-in's pieces, each once.
pub struct Shape {
    pub pieces: Vec<u64>,
    /// Its language's. A piece is rare or common among the hand-ins of one family.
    pub family: &'static str,
}

/// Hand-ins are known by their positions.
pub struct Index {
    /// The pieces that count and that several have, by their digests.
    shared: Vec<SharedPiece>,
    holders: Vec<u32>,
    /// For each hand-in, the positions in `shared` of its pieces, in order.
    held: Vec<Vec<u32>>,
    /// For each hand-in, what all its pieces count for.
    masses: Vec<f64>,
}

struct SharedPiece {
    digest: u64,
    weight: f32,
    /// Where its holders lie in `holders`.
    start: u32,
    count: u32,
}

/// 1 for a piece that one hand-in has, and less the more have it.
fn rarity(holders: usize, class: usize) -> f64 {
    let (holders, class) = (holders as f64, class as f64);
    if holders >= UNSEEN_HAND_INS.max(class * NEARLY_ALL) {
        return 0.0;
    }
    let class = class + UNSEEN_HAND_INS;
    (class / holders).ln() / class.ln()
}

impl Index {
    /// The pieces of `starter` count for nothing.
    pub fn new(shapes: Vec<Shape>, starter: &HashSet<u64>) -> Self {
        let mut family_sizes: HashMap<&str, usize> = HashMap::new();
        for shape in &shapes {
            *family_sizes.entry(shape.family).or_default() += 1;
        }
        let class_sizes: Vec<usize> = shapes.iter().map(|it| family_sizes[it.family]).collect();
        let mut index = Self {
            shared: Vec::new(),
            holders: Vec::new(),
            held: vec![Vec::new(); shapes.len()],
            masses: vec![0.0; shapes.len()],
        };
        let mut entries = Vec::with_capacity(shapes.iter().map(|it| it.pieces.len()).sum());
        for (holder, shape) in shapes.into_iter().enumerate() {
            entries.extend(shape.pieces.into_iter().map(|it| (it, holder as u32)));
        }
        entries.par_sort_unstable();
        for piece in entries.chunk_by(|a, b| a.0 == b.0) {
            let digest = piece[0].0;
            let holders = piece.iter().map(|(_, holder)| *holder as usize);
            let class = holders.clone().map(|it| class_sizes[it]).max();
            let weight = rarity(piece.len(), class.unwrap_or_default());
            if weight > 0.0 && !starter.contains(&digest) {
                index.add(digest, weight as f32, holders);
            }
        }
        index
    }

    fn add(&mut self, digest: u64, weight: f32, holders: impl ExactSizeIterator<Item = usize>) {
        let count = holders.len() as u32;
        let start = self.holders.len() as u32;
        for holder in holders {
            self.masses[holder] += f64::from(weight);
            if count > 1 {
                self.holders.push(holder as u32);
                self.held[holder].push(self.shared.len() as u32);
            }
        }
        if count > 1 {
            self.shared.push(SharedPiece {
                digest,
                weight,
                start,
                count,
            });
        }
    }

    /// What all of a hand-in's pieces count for.
    pub fn mass(&self, hand_in: usize) -> f64 {
        self.masses[hand_in]
    }

    /// What a piece that two hand-ins have counts for.
    pub fn weight(&self, digest: u64) -> f64 {
        match self.shared.binary_search_by_key(&digest, |it| it.digest) {
            Ok(position) => self.shared[position].weight.into(),
            Err(_) => 0.0,
        }
    }

    /// What the pieces that both have count for.
    pub fn shared_mass(&self, a: usize, b: usize) -> f64 {
        let (a, b) = (&self.held[a], &self.held[b]);
        let (mut in_a, mut in_b, mut mass) = (0, 0, 0.0);
        while let (Some(&of_a), Some(&of_b)) = (a.get(in_a), b.get(in_b)) {
            if of_a == of_b {
                mass += f64::from(self.shared[of_a as usize].weight);
            }
            in_a += usize::from(of_a <= of_b);
            in_b += usize::from(of_b <= of_a);
        }
        mass
    }

    /// The pairs that are worth a score, each once and with the lower position first.
    pub fn candidates(&self) -> Vec<(usize, usize)> {
        let count = self.held.len();
        if count <= MOST_FOR_ALL_PAIRS {
            let pairs_of = |b| (0..b).map(move |a| (a, b));
            return (0..count).flat_map(pairs_of).collect();
        }
        let pairs_of = |masses: &mut Vec<f32>, own: usize| {
            let nearest = self.nearest(own, masses).into_iter();
            nearest.map(move |other| (own.min(other), own.max(other)))
        };
        let hand_ins = (0..count).into_par_iter();
        let pairs = hand_ins.map_init(|| vec![0.0; count], pairs_of);
        let mut pairs: Vec<_> = pairs.flatten_iter().collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// `masses` has a zero for each hand-in, before and after.
    fn nearest(&self, own: usize, masses: &mut [f32]) -> Vec<usize> {
        let pieces = self.held[own].iter().map(|it| &self.shared[*it as usize]);
        let mut pieces: Vec<_> = pieces.collect();
        pieces.sort_by_key(|piece| piece.count);
        let mut met = Vec::new();
        let mut seen = 0;
        for piece in pieces {
            if seen >= HOLDERS_TO_SEE {
                break;
            }
            seen += piece.count as usize;
            for &holder in &self.holders[piece.start as usize..][..piece.count as usize] {
                let holder = holder as usize;
                if masses[holder] == 0.0 && holder != own {
                    met.push(holder);
                }
                masses[holder] += piece.weight;
            }
        }
        let mut ranked = Vec::new();
        for holder in met {
            // A long program shares something with everybody.
            let share = f64::from(masses[holder]) / self.masses[holder].sqrt();
            ranked.push((share, holder));
            masses[holder] = 0.0;
        }
        masses[own] = 0.0;
        let best_first =
            |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if ranked.len() > CANDIDATES {
            ranked.select_nth_unstable_by(CANDIDATES, best_first);
            ranked.truncate(CANDIDATES);
        }
        ranked.into_iter().map(|(_, holder)| holder).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn index(shapes: impl IntoIterator<Item = Vec<u64>>, starter: &[u64]) -> Index {
        let shapes = shapes.into_iter().map(|pieces| Shape {
            pieces,
            family: "c",
        });
        Index::new(shapes.collect(), &starter.iter().copied().collect())
    }

    #[test]
    fn a_piece_counts_for_less_the_more_have_it() {
        assert_eq!(rarity(1, 30), 1.0);
        assert!(rarity(2, 30) > 2.0 * rarity(10, 30));
        assert_eq!(rarity(27, 30), 0.0);
        assert!(rarity(3, 3) > 0.4);
    }

    #[test]
    fn starter_code_counts_for_nothing() {
        let index = index([vec![1, 2, 3], vec![1, 2, 4]], &[1]);
        assert_eq!(index.weight(1), 0.0);
        assert_eq!(index.shared_mass(0, 1), index.weight(2));
        assert_eq!(index.mass(0), index.weight(2) + 1.0);
    }

    #[test]
    fn a_large_class_has_few_candidates_and_its_copies_are_among_them() {
        const COUNT: usize = 1000;
        let mut random = fastrand::Rng::with_seed(1);
        let mut draw = || -> Vec<u64> {
            (0..100)
                .map(|kind| kind * 100 + random.u64(..100))
                .collect()
        };
        let mut shapes: Vec<_> = (0..COUNT).map(|_| draw()).collect();
        for original in 0..10 {
            let half = shapes[original][..50].to_vec();
            shapes[500 + original][..50].copy_from_slice(&half);
        }
        let candidates = index(shapes, &[]).candidates();
        assert!(candidates.len() <= COUNT * CANDIDATES);
        for original in 0..10 {
            assert!(candidates.contains(&(original, 500 + original)));
        }
    }
}
