//! Which subcubes each first-fit strategy recognises, and in what order it tries them.

use std::ops::ControlFlow;

use cubenet_topology::bits::{deposit, gray, low, ones};

use super::collapsing::visit_masks;
use super::{GrayCode, gray_codes};
use crate::Subcube;

/// A first-fit strategy: an ordered list of candidate subcubes for each dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// The lowest d directions.
    Buddy,
    /// The lowest d - 1 directions and any other.
    ModifiedBuddy,
    /// Some lowest directions and one run of others, level by level.
    ExtendedBuddy,
    /// The windows of the Gray code.
    Gray,
    /// Directions that start at either end and step by 1 or 2.
    ModifiedGray,
    /// The windows of every code of [`gray_codes`]: all subcubes.
    MultipleGray,
    /// All subcubes: masks in the order of tree collapsing, and bases in Gray order.
    TreeCollapsing,
    /// All subcubes, by ascending mask and base.
    Complete,
}

impl Family {
    /// Every family.
    pub const ALL: &[Self] = &[
        Self::Buddy,
        Self::ModifiedBuddy,
        Self::ExtendedBuddy,
        Self::Gray,
        Self::ModifiedGray,
        Self::MultipleGray,
        Self::TreeCollapsing,
        Self::Complete,
    ];

    /// The name of its allocator.
    pub fn name(self) -> &'static str {
        match self {
            Self::Buddy => "buddy",
            Self::ModifiedBuddy => "modified-buddy",
            Self::ExtendedBuddy => "extended-buddy",
            Self::Gray => "gray",
            Self::ModifiedGray => "modified-gray",
            Self::MultipleGray => "multiple-gray",
            Self::TreeCollapsing => "tree-collapsing",
            Self::Complete => "complete-1",
        }
    }

    /// The largest cube that it serves: one in which a failing search still takes only seconds.
    pub fn max_n(self) -> u32 {
        match self {
            Self::Buddy | Self::Gray => 26,
            Self::ModifiedBuddy
            | Self::ExtendedBuddy
            | Self::ModifiedGray
            | Self::TreeCollapsing
            | Self::Complete => 24,
            Self::MultipleGray => 14,
        }
    }

    /// Visits the d-subcubes of the n-cube in search order, repeats included, until `visit` breaks.
    ///
    /// It is also given the number of masks, codes or levels tried before the present one. There are
    /// no candidates if `d > n` or `n > max_n()`.
    pub fn visit<B>(
        self,
        n: u32,
        d: u32,
        mut visit: impl FnMut(Subcube, u64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if d > n || n > self.max_n() {
            return ControlFlow::Continue(());
        }
        let mut pass = 0;
        let mut translates = |mask: u64| {
            pass += 1;
            Subcube::translates(n, mask).try_for_each(|subcube| visit(subcube, pass - 1))
        };
        match self {
            Self::Gray => GrayCode::standard(n).windows(d).try_for_each(|window| visit(window, 0)),
            Self::MultipleGray => gray_codes(n).zip(0..).try_for_each(|(code, pass)| {
                code.windows(d).try_for_each(|window| visit(window, pass))
            }),
            Self::TreeCollapsing => visit_masks(n, d, &mut |mask| {
                pass += 1;
                gray_translates(n, mask).try_for_each(|subcube| visit(subcube, pass - 1))
            }),
            _ if d == 0 => translates(0),
            Self::Buddy => translates(low(d)),
            Self::ModifiedBuddy => buddy_level(n, d, d - 1, &mut visit),
            Self::ExtendedBuddy => {
                (0..d).rev().try_for_each(|level| buddy_level(n, d, level, &mut visit))
            }
            Self::ModifiedGray => modified_gray_masks(n, d).into_iter().try_for_each(translates),
            Self::Complete => ascending_masks(n, d).try_for_each(translates),
        }
    }

    /// The candidates of [`visit`](Self::visit), as a list.
    pub fn candidates(self, n: u32, d: u32) -> Vec<Subcube> {
        let mut all = Vec::new();
        let _ = self.visit::<()>(n, d, |subcube, _| {
            all.push(subcube);
            ControlFlow::Continue(())
        });
        all
    }
}

/// The translates of a mask, each differing from the last in one direction.
fn gray_translates(n: u32, mask: u64) -> impl Iterator<Item = Subcube> {
    let fixed = low(n) & !mask;
    let steps: Vec<u64> = ones(fixed).map(|direction| 1 << direction).collect();
    let mut base = 0;
    (0..1u64 << steps.len()).map(move |rank| {
        base ^= steps.get(rank.trailing_zeros() as usize).unwrap_or(&0);
        debug_assert_eq!(base, deposit(gray(rank), fixed));
        Subcube::new(mask, base)
    })
}

/// The lowest `level` directions and a run of the other `d - level`, by base and then by run.
fn buddy_level<B>(
    n: u32,
    d: u32,
    level: u32,
    visit: &mut impl FnMut(Subcube, u64) -> ControlFlow<B>,
) -> ControlFlow<B> {
    // The run that adjoins the low directions is the buddy mask, which only the first level tries.
    let runs = level + u32::from(level + 1 < d)..=n - d + level;
    (0..1u64 << n).step_by(1 << level).try_for_each(|base| {
        let mut masks = runs
            .clone()
            .map(|at| low(level) | low(d - level) << at)
            .filter(|mask| mask & base == 0);
        masks.try_for_each(|mask| visit(Subcube::new(mask, base), (d - 1 - level).into()))
    })
}

fn modified_gray_masks(n: u32, d: u32) -> Vec<u64> {
    let mut masks = vec![1u64];
    for _ in 1..d {
        masks = masks
            .iter()
            .flat_map(|&mask| [2, 4].map(|step| mask | step << mask.ilog2()))
            .filter(|mask| mask >> n == 0)
            .collect();
    }
    masks.sort_unstable();
    // A mirror that holds direction 0 is in the list already.
    let mirrors: Vec<u64> = masks
        .iter()
        .map(|mask| mask.reverse_bits() >> (64 - n))
        .filter(|mirror| mirror & 1 == 0)
        .collect();
    masks.extend(mirrors);
    masks
}

/// The masks of d of n directions, ascending.
pub(crate) fn ascending_masks(n: u32, d: u32) -> impl Iterator<Item = u64> {
    let next = |&mask: &u64| {
        let carried = mask.checked_add(mask & mask.wrapping_neg()).filter(|_| mask != 0)?;
        Some(carried | low(mask.count_ones() - carried.count_ones()))
    };
    std::iter::successors(Some(low(d)), next).take_while(move |mask| mask >> n == 0)
}
