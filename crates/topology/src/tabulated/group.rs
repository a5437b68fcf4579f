//! Deciding whether the ports generate a Cayley graph, and multiplying in its group.
//!
//! They do exactly when, for each neighbour g of node 0, "follow the same word from g" maps every
//! link to the link of the same port. Those maps are then the multiplications from the left.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::check::Branch;
use super::{ABSENT, Neighbors};
use crate::bits::{extract, low};
use crate::{Cayley, Node};

/// The most entries in the tables of products, which take 8 bytes each.
const MAX_PRODUCTS: u64 = 1 << 24;

#[derive(Debug)]
pub(super) struct Group {
    table: Neighbors,
    tree: Vec<Branch>,
    /// The address bits that XOR symmetry cannot clear.
    distinct: u64,
    method: Method,
}

#[derive(Debug)]
enum Method {
    /// For each value of the distinct bits: left multiplication by it, and by its inverse.
    Products(Vec<[OnceLock<Vec<u32>>; 2]>),
    /// Each node's inverse and its port toward node 0, so that a product is a walk.
    Walks { inverses: Vec<u32>, homeward: Vec<u16> },
}

/// Where each node's word leads from `start`.
fn left_product(table: &Neighbors, tree: &[Branch], start: u32) -> Vec<u32> {
    let mut images = vec![start; table.nodes as usize];
    for branch in tree {
        images[branch.node as usize] =
            table.row(images[branch.parent as usize])[usize::from(branch.port)];
    }
    images
}

fn inverted(images: &[u32]) -> Vec<u32> {
    let mut sources = vec![0; images.len()];
    (0..).zip(images).for_each(|(node, &image)| sources[image as usize] = node);
    sources
}

impl Group {
    pub(super) fn find(table: &Neighbors, tree: Vec<Branch>, xor_symmetries: u32) -> Option<Self> {
        let keeps_links = |&generator: &u32| {
            let images = left_product(table, &tree, generator);
            (0..).zip(&images).all(|(node, &image)| {
                table
                    .row(node)
                    .iter()
                    .zip(table.row(image))
                    .all(|(&next, &moved)| images[next as usize] == moved)
            })
        };
        // The test is quadratic in the ports. Past this much work the network is taken as it comes.
        let affordable = (table.entries.len() * table.ports) as u64 <= 1 << 33;
        if !affordable
            || table.entries.contains(&ABSENT)
            || !table.row(0).par_iter().all(keeps_links)
        {
            return None;
        }
        let distinct =
            low(u32::BITS - (table.nodes - 1).leading_zeros()) & !u64::from(xor_symmetries);
        let classes = 1u64 << distinct.count_ones();
        let method = if classes * u64::from(table.nodes) <= MAX_PRODUCTS {
            Method::Products((0..classes).map(|_| Default::default()).collect())
        } else {
            let undo: Vec<Vec<u32>> = table
                .row(0)
                .iter()
                .map(|&generator| inverted(&left_product(table, &tree, generator)))
                .collect();
            let (mut inverses, mut homeward) =
                (vec![0; table.nodes as usize], vec![0; table.nodes as usize]);
            for &Branch { node, parent, port } in &tree {
                inverses[node as usize] =
                    undo[usize::from(port)][inverses[parent as usize] as usize];
                homeward[node as usize] =
                    table.row(node).iter().position(|&next| next == parent)? as u16;
            }
            Method::Walks { inverses, homeward }
        };
        Some(Self { table: table.clone(), tree, distinct, method })
    }

    /// Follows from `from` the word that leads from `away` to node 0.
    fn walk(&self, homeward: &[u16], mut from: u32, mut away: u32) -> Node {
        while away != 0 {
            let port = usize::from(homeward[away as usize]);
            (from, away) = (self.table.row(from)[port], self.table.row(away)[port]);
        }
        Node(from.into())
    }

    fn has(&self, a: Node, b: Node) -> bool {
        a.max(b).0 < self.table.nodes.into()
    }
}

/// A node is a translation by XOR times the node that has only its distinct bits.
impl Cayley for Group {
    #[inline]
    fn relative(&self, from: Node, to: Node) -> Node {
        match &self.method {
            _ if !self.has(from, to) => to,
            Method::Products(products) => {
                let build = || {
                    inverted(&left_product(
                        &self.table,
                        &self.tree,
                        (from.0 & self.distinct) as u32,
                    ))
                };
                let inverse =
                    products[extract(from.0, self.distinct) as usize][1].get_or_init(build);
                Node(inverse[(to ^ (from.0 & !self.distinct)).index()].into())
            }
            Method::Walks { inverses, homeward } => {
                self.walk(homeward, inverses[from.index()], inverses[to.index()])
            }
        }
    }

    #[inline]
    fn compose(&self, from: Node, offset: Node) -> Node {
        match &self.method {
            _ if !self.has(from, offset) => offset,
            Method::Products(products) => {
                let build =
                    || left_product(&self.table, &self.tree, (from.0 & self.distinct) as u32);
                let product =
                    products[extract(from.0, self.distinct) as usize][0].get_or_init(build);
                Node(product[offset.index()].into()) ^ (from.0 & !self.distinct)
            }
            Method::Walks { inverses, homeward } => {
                self.walk(homeward, from.0 as u32, inverses[offset.index()])
            }
        }
    }
}
