//! Switch allocation in a basic run. Most flits are alone at both their input and their output, and simply win. Each of
//! the others bids for its output, and the best bidder then bids for its input. A bid is higher the
//! nearer it is to the pointer.

use super::region::Region;
use super::state::{Front, Link, scratch};

impl<const V: usize> Region<'_, V> {
    pub(super) fn allocate_switch(&mut self) {
        let (config, now) = (self.shared.config, self.now);
        let mut winners = std::mem::take(&mut self.at(now).active);
        let mut losers = std::mem::take(&mut self.at(now + 1).active);
        let earlier_credits = self.at(now + config.delays.link + 1).credits.len();
        count(&mut self.links, &winners);
        self.rivals.clear();
        self.cross_unrivalled(&mut winners);
        let (bids, lists) =
            (scratch(&mut self.bids, self.rivals.len()), [&mut winners, &mut losers]);
        arbitrate(
            &mut self.links,
            &mut self.best_bids,
            config.buffer_flits,
            &self.rivals,
            bids,
            lists,
        );
        self.cross(&winners);
        self.mail_credits(earlier_credits);
        self.dispatch();
        winners.clear();
        (self.at(now).active, self.at(now + 1).active) = (winners, losers);
    }
}

#[inline(never)]
fn count<const V: usize>(links: &mut [Link<V>], active: &[Front]) {
    // The next pass starts with what this one touched last.
    for front in active.iter().rev() {
        links[front.input as usize].input_wanted += 1;
        links[front.output as usize].output_wanted += 1;
    }
}

#[inline(never)]
fn arbitrate<const V: usize>(
    links: &mut [Link<V>],
    best: &mut [[u16; 2]],
    buffer_flits: u16,
    rivals: &[Front],
    bids: &mut [u16],
    [winners, losers]: [&mut Vec<Front>; 2],
) {
    for (front, bid) in rivals.iter().zip(bids.iter_mut()) {
        let input = &mut links[front.input as usize];
        input.input_wanted = 0;
        let vc_turn = front.in_vc.wrapping_sub(input.next_vc) % 64;
        let output = &mut links[front.output as usize];
        output.output_wanted = 0;
        let has_credit = output.spent[Link::<V>::at(front.out_vc)] < buffer_flits;
        *bid = !u16::from_le_bytes([vc_turn, front.in_port.wrapping_sub(output.grant)])
            & u16::from(has_credit).wrapping_neg();
        let [best, _] = &mut best[front.output as usize];
        *best = (*best).max(*bid);
    }
    for (front, bid) in rivals.iter().zip(bids.iter_mut()) {
        let [for_output, _] = &mut best[front.output as usize];
        let is_granted = settle(for_output, *bid);
        *bid = !u16::from(front.out_port.wrapping_sub(links[front.input as usize].accept))
            & u16::from(is_granted).wrapping_neg();
        let [_, for_input] = &mut best[front.input as usize];
        *for_input = (*for_input).max(*bid);
    }
    let lists = [losers, winners];
    for (front, &bid) in rivals.iter().zip(bids.iter()) {
        lists[usize::from(settle(&mut best[front.input as usize][1], bid))].push(*front);
    }
}

/// Whether a bid is the best, which is then cleared for the next cycle. A bid of 0 is none.
#[inline(always)]
fn settle(best: &mut u16, bid: u16) -> bool {
    let wins = (bid != 0) & (bid == *best);
    *best &= u16::from(!wins).wrapping_neg();
    wins
}
