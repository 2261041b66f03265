//! Recognises a list of edges, and what its graphs have in common.

use std::collections::{HashMap, HashSet};

use super::bounds::{Earlier, plus};
use super::columns::{Column, extent};
use super::rules::bits_of_none;
use crate::input_format::grammar::{Bounds, Expression, GraphShape, Number};

/// Pairs of vertex numbers are so often trees or simple that little evidence is needed.
const BITS_FOR_SHAPE: f64 = 3.0;
/// A rough measure of how unlikely each further edge of a random graph is to close no cycle.
const BITS_FOR_EACH_EDGE: f64 = 0.5;
/// A number far above the count of tokens does not count vertices that edges could join.
const MOST_VERTICES_FOR_EACH_EDGE: usize = 1000;

pub struct Graphs {
    pub vertices: Bounds,
    pub shapes: Vec<GraphShape>,
    /// Every edge names its smaller end first, in too many edges for chance.
    pub is_ordered: bool,
}

/// With vertices numbered from 0.
struct Graph {
    vertices: usize,
    edges: Vec<(usize, usize)>,
}

/// `None` unless the two fields are vertices, counted by an earlier one, of graphs with a shape.
pub fn recognise(from: &Column<'_>, to: &Column<'_>, earlier: &[Earlier]) -> Option<Graphs> {
    const EDGES_FOR_ORDER: usize = 24;
    if !from.is_integer() || !to.is_integer() {
        return None;
    }
    let first = extent(&from.integers).0.min(extent(&to.integers).0);
    if !(0..=1).contains(&first) {
        return None;
    }
    for count in earlier {
        let Some(graphs) = split(from, to, first, &count.values) else {
            continue;
        };
        let mut edges = graphs.iter().flat_map(|graph| &graph.edges);
        let is_ordered = from.integers.len() >= EDGES_FOR_ORDER && edges.all(|(u, v)| u < v);
        let shapes = shapes(&graphs, is_ordered);
        if !shapes.is_empty() {
            let vertices = Bounds {
                least: Expression::Number(first),
                most: plus(Expression::Name(count.name.clone()), first - 1),
            };
            return Some(Graphs {
                vertices,
                shapes,
                is_ordered,
            });
        }
    }
    None
}

/// One graph for each list, if `counts` covers all vertices and some edge has the last one.
fn split(
    from: &Column<'_>,
    to: &Column<'_>,
    first: Number,
    counts: &[Number],
) -> Option<Vec<Graph>> {
    let mut graphs = Vec::new();
    let mut has_last = false;
    for list in &from.lists {
        let vertices = usize::try_from(counts[list.start]).ok()?;
        if vertices > MOST_VERTICES_FOR_EACH_EDGE * from.integers.len() {
            return None;
        }
        let mut edges = Vec::new();
        for index in list.clone() {
            let u = usize::try_from(from.integers[index] - first).ok()?;
            let v = usize::try_from(to.integers[index] - first).ok()?;
            if u.max(v) >= vertices {
                return None;
            }
            has_last |= u.max(v) + 1 == vertices;
            edges.push((u, v));
        }
        graphs.push(Graph { vertices, edges });
    }
    has_last.then_some(graphs)
}

fn shapes(graphs: &[Graph], is_ordered: bool) -> Vec<GraphShape> {
    let mut isolated = 0.0;
    let mut repeated = 0.0;
    let mut cycle_bits = 0.0;
    for graph in graphs {
        let vertices = graph.vertices as f64;
        let degree = graph.edges.len() as f64 / vertices;
        // What a random graph of this size would have.
        isolated += vertices * (-2.0 * degree).exp();
        repeated += degree + degree * degree;
        cycle_bits += BITS_FOR_EACH_EDGE * vertices * (degree - 0.5).max(0.0);
    }
    let mut shapes = Vec::new();
    if bits_of_none(isolated) >= BITS_FOR_SHAPE && graphs.iter().all(Graph::is_connected) {
        if graphs.iter().all(|it| it.edges.len() + 1 == it.vertices) {
            return vec![GraphShape::Tree];
        }
        shapes.push(GraphShape::Connected);
    }
    if bits_of_none(repeated) >= 2.0 * BITS_FOR_SHAPE && graphs.iter().all(Graph::is_simple) {
        shapes.push(GraphShape::Simple);
    }
    if !is_ordered && cycle_bits >= 2.0 * BITS_FOR_SHAPE && graphs.iter().all(Graph::is_acyclic) {
        shapes.push(GraphShape::Acyclic);
    }
    shapes
}

impl Graph {
    fn is_connected(&self) -> bool {
        if self.edges.len() + 1 < self.vertices {
            return false;
        }
        let mut neighbours = vec![Vec::new(); self.vertices];
        for &(u, v) in &self.edges {
            neighbours[u].push(v);
            neighbours[v].push(u);
        }
        let mut is_reached = vec![false; self.vertices];
        let mut waiting = vec![0];
        while let Some(vertex) = waiting.pop() {
            is_reached[vertex] = true;
            waiting.append(&mut neighbours[vertex]);
        }
        !is_reached.contains(&false)
    }

    fn is_simple(&self) -> bool {
        let mut seen = HashSet::new();
        for &(u, v) in &self.edges {
            if u == v || !seen.insert((u.min(v), u.max(v))) {
                return false;
            }
        }
        true
    }

    /// Takes away the edges of vertices that nothing leads to, and sees whether any are left.
    fn is_acyclic(&self) -> bool {
        let mut targets: HashMap<usize, Vec<usize>> = HashMap::new();
        let mut incoming: HashMap<usize, usize> = HashMap::new();
        for &(u, v) in &self.edges {
            targets.entry(u).or_default().push(v);
            *incoming.entry(v).or_default() += 1;
        }
        let mut free: Vec<usize> = targets.keys().copied().collect();
        free.retain(|vertex| !incoming.contains_key(vertex));
        while let Some(vertex) = free.pop() {
            for target in targets.remove(&vertex).unwrap_or_default() {
                let left = incoming.entry(target).or_default();
                *left -= 1;
                if *left == 0 {
                    free.push(target);
                }
            }
        }
        targets.is_empty()
    }
}
