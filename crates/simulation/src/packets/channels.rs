//! Channel allocation, by one iteration of iSLIP: each free channel grants the first requester from
//! its pointer on, each head accepts the first grant from its own, and pointers move on acceptance.

use cubenet_topology::bits::ones;

use super::region::Region;
use super::state::{Active, Gate, Lane, Place, Request, WATCHED, grow, move_if};

impl Region<'_> {
    pub(super) fn allocate_channels(&mut self) {
        let (shared, slot) = (self.shared, self.slot(self.shared.config.delays.channel));
        let won = &mut self.due[slot].active;
        let first = won.len();
        allocate(
            &mut self.gates,
            &mut self.lanes,
            shared.lanes,
            &mut self.requests,
            &mut self.rival_requests,
            won,
        );
        if shared.config.watch.is_some()
            && let Some(entry) = won[first..].iter().find(|entry| entry.flags & WATCHED != 0)
        {
            let gate = entry.input.gate;
            self.watch(self.now, gate, "won a channel");
        }
    }
}

/// Most requests are alone at their output, and are settled at once.
#[inline(never)]
fn allocate(
    gates: &mut [Gate],
    lanes: &mut [Lane],
    lanes_of_gate: u32,
    requests: &mut Vec<Request>,
    rivals: &mut Vec<Request>,
    won: &mut Vec<Active>,
) {
    let (fours, rest) = requests.as_chunks::<4>();
    let mut count = |(output, wanted): (u32, u64)| {
        let gate = &mut gates[output as usize];
        gate.output_bid += u16::from(wanted & !gate.held != 0);
    };
    let wish = |request: &Request| (request.output, request.lanes);
    fours.iter().for_each(|four| four.each_ref().map(wish).into_iter().for_each(&mut count));
    rest.iter().map(wish).for_each(count);

    let unsettled = |request: &Request| {
        let gate = &gates[request.output as usize];
        (gate.output_bid != 1) | (request.lanes & !gate.held == 0)
    };
    move_if(requests, rivals, unsettled, |request| request);
    let first = won.len();
    for (entry, request) in grow(won, requests.len()).iter_mut().zip(requests.iter()) {
        let gate = &mut gates[request.output as usize];
        gate.output_bid = 0;
        *entry = accept(gate, lanes, request, request.lanes & !gate.held, lanes_of_gate);
    }
    requests.clear();
    move_if(
        rivals,
        requests,
        |request| request.lanes & !gates[request.output as usize].held == 0,
        |request| request,
    );
    rivals.sort_unstable_by_key(|request| request.output);
    for contest in rivals.chunk_by(|a, b| a.output == b.output) {
        let gate = &mut gates[contest[0].output as usize];
        let (free, first_lane) = (!gate.held, (contest[0].output * lanes_of_gate) as usize);
        gate.output_bid = 0;
        for request in contest {
            let grants = |&lane: &u32| {
                let turn = |rival: &Request| {
                    rival.input.position().wrapping_sub(lanes[first_lane + lane as usize].grant)
                };
                contest
                    .iter()
                    .all(|rival| rival.lanes >> lane & 1 == 0 || turn(rival) >= turn(request))
            };
            match ones(request.lanes & free).filter(grants).fold(0, |set, lane| set | 1 << lane) {
                0 => requests.push(*request),
                granted => won.push(accept(gate, lanes, request, granted, lanes_of_gate)),
            }
        }
    }
    rivals.clear();
    for entry in &won[first..] {
        lanes[entry.output.index as usize].grant = entry.input.position() + 1;
    }
}

#[inline(always)]
fn accept(
    gate: &mut Gate,
    lanes: &mut [Lane],
    request: &Request,
    granted: u64,
    lanes_of_gate: u32,
) -> Active {
    let input = &mut lanes[request.input.index as usize];
    let later = granted
        & u64::MAX << input.out_lane << 1
        & u64::from(input.out_number == request.number).wrapping_neg();
    let lane = std::hint::select_unpredictable(later != 0, later, granted).trailing_zeros() as u8;
    (input.out_number, input.out_lane) = (request.number, lane);
    gate.held |= 1 << lane;
    Active {
        input: request.input,
        output: Place::new(request.output, request.number, lane, lanes_of_gate),
        flags: request.flags,
    }
}
