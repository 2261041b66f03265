//! The edges of a graph that has all the shapes which its rules ask for.

use std::collections::HashSet;

use super::dice::Dice;
use crate::input_format::grammar::{GraphShape, Number};

type Edge = (usize, usize);

/// `count` edges between vertices that are numbered from 0. `None` where there is no such graph.
/// With `is_plain`, it has no loop and no double edge unless the count forces them.
pub fn edges(
    dice: &mut Dice,
    shapes: &[GraphShape],
    vertices: Number,
    count: usize,
    is_plain: bool,
) -> Option<Vec<Edge>> {
    let is_spanning = shapes.contains(&GraphShape::Tree) || shapes.contains(&GraphShape::Connected);
    let is_simple = shapes.contains(&GraphShape::Simple);
    let is_acyclic = shapes.contains(&GraphShape::Acyclic);
    if vertices < 1 || (is_spanning && vertices > count as Number + 1) {
        return None;
    }
    // More vertices than this would have no edge.
    let mut used = vertices.min(2 * count as Number + 1) as usize;
    if !is_spanning && dice.one_in(4) {
        let clique = (1..used).find(|&few| pair_count(few) >= count as u64);
        used = clique.unwrap_or(used);
    }
    let mut edges = Vec::new();
    if is_spanning || dice.one_in(3) {
        edges = tree(dice, used.min(count + 1));
    }
    let has_room = pair_count(used) >= count as u64;
    if has_room && (is_simple || is_plain || dice.one_in(2)) {
        add_new_edges(dice, &mut edges, used, count);
    } else if is_simple || (is_acyclic && used == 1) {
        return None;
    }
    let allows_loops = used == 1 || !(is_acyclic || is_plain);
    while edges.len() < count {
        let edge = any_edge(dice, used);
        if edge.0 != edge.1 || allows_loops {
            edges.push(edge);
        }
    }
    disguise(dice, &mut edges, used, is_acyclic);
    Some(edges)
}

fn pair_count(vertices: usize) -> u64 {
    vertices as u64 * (vertices as u64 - 1) / 2
}

/// It leads from the lower vertex to the higher, so that such edges make no directed cycle.
fn any_edge(dice: &mut Dice, vertices: usize) -> Edge {
    let (one, other) = (dice.below(vertices), dice.below(vertices));
    (one.min(other), one.max(other))
}

#[derive(Clone, Copy)]
enum Tree {
    Path,
    Star,
    Binary,
    Deep,
    Random,
}

fn tree(dice: &mut Dice, vertices: usize) -> Vec<Edge> {
    let shape = dice.pick(&[
        Tree::Path,
        Tree::Star,
        Tree::Binary,
        Tree::Deep,
        Tree::Random,
        Tree::Random,
    ]);
    let mut edges = Vec::new();
    for child in 1..vertices {
        let parent = match shape {
            Tree::Path => child - 1,
            Tree::Star => 0,
            Tree::Binary => (child - 1) / 2,
            Tree::Deep => child - 1 - dice.below(child.min(3)),
            Tree::Random => dice.below(child),
        };
        edges.push((parent, child));
    }
    edges
}

/// Fills up to `count` with edges that are no loops and not yet there. There must be room.
fn add_new_edges(dice: &mut Dice, edges: &mut Vec<Edge>, vertices: usize, count: usize) {
    let mut present: HashSet<Edge> = edges.iter().copied().collect();
    // In a dense graph, most random edges would be there already.
    if pair_count(vertices) < 2 * count as u64 {
        let pairs = (0..vertices).flat_map(|high| (0..high).map(move |low| (low, high)));
        let mut absent: Vec<Edge> = pairs.filter(|edge| !present.contains(edge)).collect();
        dice.shuffle(&mut absent);
        absent.truncate(count - edges.len());
        edges.append(&mut absent);
    }
    while edges.len() < count {
        let edge = any_edge(dice, vertices);
        if edge.0 != edge.1 && present.insert(edge) {
            edges.push(edge);
        }
    }
}

/// Mostly renumbers, turns and reorders the edges. Some formats need them as they are, with `u < v`.
fn disguise(dice: &mut Dice, edges: &mut [Edge], vertices: usize, keeps_direction: bool) {
    let mut labels: Vec<usize> = (0..vertices).collect();
    match dice.below(6) {
        0 | 1 => return,
        2 => labels.reverse(),
        _ => dice.shuffle(&mut labels),
    }
    let turns_some = !keeps_direction && dice.one_in(2);
    for edge in edges.iter_mut() {
        *edge = (labels[edge.0], labels[edge.1]);
        if turns_some && dice.one_in(2) {
            *edge = (edge.1, edge.0);
        }
    }
    dice.shuffle(edges);
}
