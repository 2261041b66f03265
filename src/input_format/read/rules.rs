//! The rules about all the rounds of a repeat.

use std::collections::{HashMap, HashSet};

use crate::input_format::grammar::{GraphShape, Number};

/// A field's value as rules compare it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Key<'i> {
    Number(Number),
    Text(&'i [u8]),
}

/// How a rule is broken.
pub(super) struct Breach {
    /// `None` where no single round is to blame.
    pub round: Option<usize>,
    pub reason: String,
}

pub(super) type Checked = Result<(), Breach>;

fn breach(round: Option<usize>, reason: impl Into<String>) -> Checked {
    Err(Breach {
        round,
        reason: reason.into(),
    })
}

/// Each round has `width` keys.
pub(super) fn distinct(keys: &[Key<'_>], width: usize) -> Checked {
    let mut seen = HashSet::new();
    match keys.chunks(width).position(|round| !seen.insert(round)) {
        Some(round) => breach(Some(round), "this was there before"),
        None => Ok(()),
    }
}

pub(super) fn sorted(keys: &[Key<'_>], is_descending: bool) -> Checked {
    for (index, pair) in keys.windows(2).enumerate() {
        if is_descending && pair[1] > pair[0] {
            return breach(Some(index + 1), "this is greater than the one before");
        }
        if !is_descending && pair[1] < pair[0] {
            return breach(Some(index + 1), "this is less than the one before");
        }
    }
    Ok(())
}

/// All `keys` are known to be from `least` to `most`.
pub(super) fn permutation(keys: &[Key<'_>], least: Number, most: Number) -> Checked {
    distinct(keys, 1)?;
    if keys.len() as Number != count_from(least, most) {
        return breach(
            None,
            format!("not every value from {least} to {most} is there"),
        );
    }
    Ok(())
}

fn count_from(least: Number, most: Number) -> Number {
    most.saturating_sub(least).saturating_add(1).max(0)
}

/// `ends` has two keys for each edge. `vertices` are the least and the most, where they are known.
pub(super) fn graph(
    shape: GraphShape,
    ends: &[Key<'_>],
    vertices: Option<(Number, Number)>,
) -> Checked {
    match (shape, vertices) {
        (GraphShape::Simple, _) => simple(ends),
        (GraphShape::Acyclic, _) => acyclic(ends),
        (_, Some((least, most))) => connected(ends, least, most, shape == GraphShape::Tree),
        (_, None) => breach(None, "its vertices cannot be computed"),
    }
}

fn simple(ends: &[Key<'_>]) -> Checked {
    let mut seen = HashSet::new();
    for (round, edge) in ends.chunks_exact(2).enumerate() {
        let (from, to) = (&edge[0], &edge[1]);
        if from == to {
            return breach(Some(round), "this edge is a loop");
        }
        if !seen.insert((from.min(to), from.max(to))) {
            return breach(Some(round), "an earlier edge joins the same vertices");
        }
    }
    Ok(())
}

fn connected(ends: &[Key<'_>], least: Number, most: Number, is_tree: bool) -> Checked {
    let vertices = count_from(least, most);
    let edges = ends.len() / 2;
    // This also keeps the table below as small as the input.
    if vertices > edges as Number + 1 {
        return breach(
            None,
            format!("{vertices} vertices need more edges than {edges}"),
        );
    }
    let mut parents: Vec<usize> = (0..vertices as usize).collect();
    for (round, edge) in ends.chunks_exact(2).enumerate() {
        let mut roots = [0; 2];
        for (root, end) in roots.iter_mut().zip(edge) {
            match end {
                Key::Number(end) if (least..=most).contains(end) => {
                    *root = root_of((end - least) as usize, &mut parents);
                }
                _ => return breach(Some(round), format!("the vertices are {least} to {most}")),
            }
        }
        if is_tree && roots[0] == roots[1] {
            return breach(Some(round), "this edge closes a cycle");
        }
        parents[roots[0].max(roots[1])] = roots[0].min(roots[1]);
    }
    match (1..parents.len()).find(|vertex| parents[*vertex] == *vertex) {
        Some(apart) => breach(
            None,
            format!("no path joins {least} and {}", least + apart as Number),
        ),
        None => Ok(()),
    }
}

fn root_of(mut vertex: usize, parents: &mut [usize]) -> usize {
    while parents[vertex] != vertex {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    vertex
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    OnPath,
    Done,
}

/// A depth-first search, with a stack of its own since a path may be as long as the input.
fn acyclic(ends: &[Key<'_>]) -> Checked {
    let mut untried: HashMap<&Key<'_>, Vec<usize>> = HashMap::new();
    for (round, edge) in ends.chunks_exact(2).enumerate() {
        untried.entry(&edge[0]).or_default().push(round);
    }
    let mut visits = HashMap::new();
    for start in ends.iter().step_by(2) {
        let mut path = vec![start];
        while let Some(&vertex) = path.last() {
            let Some(round) = untried.get_mut(vertex).and_then(Vec::pop) else {
                visits.insert(vertex, Visit::Done);
                path.pop();
                continue;
            };
            visits.insert(vertex, Visit::OnPath);
            let next = &ends[2 * round + 1];
            match visits.get(next) {
                Some(Visit::OnPath) => return breach(Some(round), "this edge is on a cycle"),
                Some(Visit::Done) => {}
                None => path.push(next),
            }
        }
    }
    Ok(())
}
