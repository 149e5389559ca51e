//! Skeletons as a graph, with a node for each of their cells.

use warpback_core::math::{IVec2, Vec2};
use warpback_games::race::course::Grid;

#[derive(Clone, Copy)]
pub struct Node {
    pub at: Vec2,
    /// The distance to the edge of the mask, which is half the width of the band here.
    pub radius: f32,
    /// The index of the piece that the node is in.
    pub piece: usize,
    /// Whether it was added to join two ends.
    pub is_bridge: bool,
}

#[derive(Clone, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    links: Vec<Vec<usize>>,
    is_removed: Vec<bool>,
}

impl Graph {
    /// Adds a node for each cell of a thinned mask, and links neighbours so that the only cycles go round its holes.
    pub fn add_skeleton(&mut self, skeleton: &Grid, node: impl Fn(IVec2) -> Node) {
        let row = skeleton.size().x as usize;
        let cells: Vec<usize> = (0..skeleton.cells.len()).filter(|index| skeleton.cells[*index]).collect();
        let first = self.nodes.len();
        for &index in &cells {
            self.add(node(IVec2::new((index % row) as i32, (index / row) as i32)));
        }
        let find = |index: usize| cells.binary_search(&index).ok().map(|number| first + number);
        for (own, &index) in (first..).zip(&cells) {
            let [left, right, below] = [index - 1, index + 1, index + row].map(find);
            let [below_left, below_right] = [index + row - 1, index + row + 1].map(find);
            let links = [
                right.filter(|_| below.is_none() || below_right.is_none()),
                below,
                below_left.filter(|_| below.is_none() && left.is_none()),
                below_right.filter(|_| below.is_none() && right.is_none()),
            ];
            links.into_iter().flatten().for_each(|other| self.link(own, other));
        }
    }

    pub fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.links.push(Vec::new());
        self.is_removed.push(false);
        self.nodes.len() - 1
    }

    pub fn link(&mut self, a: usize, b: usize) {
        self.links[a].push(b);
        self.links[b].push(a);
    }

    pub fn remove(&mut self, node: usize) {
        for other in std::mem::take(&mut self.links[node]) {
            self.links[other].retain(|linked| *linked != node);
        }
        self.is_removed[node] = true;
    }

    pub fn links(&self, node: usize) -> &[usize] {
        &self.links[node]
    }

    /// Whether a node has at most one link.
    pub fn is_end(&self, node: usize) -> bool {
        !self.is_removed[node] && self.links[node].len() <= 1
    }

    pub fn ends(&self) -> Vec<usize> {
        (0..self.nodes.len()).filter(|node| self.is_end(*node)).collect()
    }

    /// Walks from `start` by way of its first link, as far as a junction or an end, or until the walk is back at the
    /// start. Yields each node with the distance walked to it, beginning with `start`.
    pub fn walk(&self, start: usize) -> impl Iterator<Item = (usize, f32)> {
        let steps = std::iter::successors(Some((start, start, 0.0)), move |&(before, node, walked)| {
            if node != start && self.links[node].len() != 2 {
                return None;
            }
            let next =
                *self.links[node].iter().find(|next| **next != before).filter(|next| **next != start)?;
            Some((node, next, walked + self.nodes[node].at.distance(self.nodes[next].at)))
        });
        steps.map(|(_, node, walked)| (node, walked))
    }

    /// Removes the short branches that corners and notches give a skeleton, and draws each end back to where the band
    /// has its full width. `radius` gives half the usual width of a piece.
    pub fn prune(&mut self, radius: impl Fn(usize) -> f32) {
        // Removing two spurs may leave a third, where they met.
        for _ in 0..3 {
            let spurs: Vec<usize> = self.ends().into_iter().flat_map(|end| self.spur(end, &radius)).collect();
            spurs.into_iter().for_each(|node| self.remove(node));
        }
        for end in self.ends() {
            let usual = radius(self.nodes[end].piece);
            let is_tip = |(node, walked): &(usize, f32)| {
                self.nodes[*node].radius < 0.85 * usual && *walked < 3.0 * usual
            };
            let tip: Vec<_> = self.walk(end).take_while(is_tip).collect();
            for (node, _) in tip {
                if self.links[node].len() == 1 {
                    self.remove(node);
                }
            }
        }
    }

    /// The nodes from an end up to a junction, if they are too few or too thin to be road.
    fn spur(&self, end: usize, radius: impl Fn(usize) -> f32) -> Vec<usize> {
        let usual = radius(self.nodes[end].piece);
        let mut branch: Vec<_> =
            self.walk(end).take_while(|(_, walked)| *walked < 8.0 * usual + 4.0).collect();
        let Some((junction, length)) = branch.pop().filter(|(last, _)| self.links[*last].len() > 2) else {
            return Vec::new();
        };
        let mean_radius =
            branch.iter().map(|(node, _)| self.nodes[*node].radius).sum::<f32>() / branch.len() as f32;
        let is_spur =
            length < 1.6 * usual.max(self.nodes[junction].radius) + 2.0 || mean_radius < 0.65 * usual;
        branch.into_iter().filter(|_| is_spur).map(|(node, _)| node).collect()
    }

    /// The connected sets of nodes.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let mut is_seen = self.is_removed.clone();
        let mut components = Vec::new();
        for start in 0..self.nodes.len() {
            let (mut component, mut waiting) = (Vec::new(), vec![start]);
            while let Some(node) = waiting.pop() {
                if !std::mem::replace(&mut is_seen[node], true) {
                    component.push(node);
                    waiting.extend(&self.links[node]);
                }
            }
            components.extend(Some(component).filter(|nodes| !nodes.is_empty()));
        }
        components
    }

    /// Removes every node of a component that is on no cycle, nor between two. Returns the end of the longest branch
    /// that was removed, and the length of that branch.
    pub fn keep_cycles(&mut self, component: &[usize]) -> Option<(usize, f32)> {
        let ends = component.iter().filter(|node| self.links[**node].len() <= 1);
        let mut waiting: std::collections::VecDeque<_> = ends.map(|end| (*end, *end, 0.0)).collect();
        let mut longest = None;
        while let Some((node, end, walked)) = waiting.pop_front() {
            longest = Some((end, walked));
            let next = self.links[node].first().copied();
            self.remove(node);
            if let Some(next) = next.filter(|next| self.links[*next].len() == 1) {
                waiting.push_back((next, end, walked + self.nodes[node].at.distance(self.nodes[next].at)));
            }
        }
        longest
    }
}
