//! Channel allocation, by one iteration of iSLIP: each free channel grants the first requester from
//! its pointer on, each head accepts the first grant from its own, and pointers move on acceptance.

use cubenet_topology::bits::ones;

use super::region::Region;
use super::state::{Active, Place, PortState, Request, VirtualChannel, WATCHED, grow, move_if};

impl Region<'_> {
    pub(super) fn allocate_channels(&mut self) {
        let (shared, slot) = (self.shared, self.slot(self.shared.config.delays.channel));
        let won = &mut self.due[slot].active;
        let first = won.len();
        allocate(
            &mut self.ports,
            &mut self.vcs,
            shared.vcs,
            &mut self.requests,
            &mut self.rival_requests,
            won,
        );
        if shared.config.watch.is_some()
            && let Some(entry) = won[first..].iter().find(|entry| entry.flags & WATCHED != 0)
        {
            let port = entry.input.port;
            self.watch(self.now, port, "won a channel");
        }
    }
}

/// Most requests are alone at their output, and are settled at once.
#[inline(never)]
fn allocate(
    ports: &mut [PortState],
    vcs: &mut [VirtualChannel],
    vcs_per_port: u32,
    requests: &mut Vec<Request>,
    rivals: &mut Vec<Request>,
    won: &mut Vec<Active>,
) {
    let (fours, rest) = requests.as_chunks::<4>();
    let mut count = |(output, wanted): (u32, u64)| {
        let port = &mut ports[output as usize];
        port.output_bid += u16::from(wanted & !port.held != 0);
    };
    let wish = |request: &Request| (request.output, request.vcs);
    fours.iter().for_each(|four| four.each_ref().map(wish).into_iter().for_each(&mut count));
    rest.iter().map(wish).for_each(count);

    let unsettled = |request: &Request| {
        let port = &ports[request.output as usize];
        (port.output_bid != 1) | (request.vcs & !port.held == 0)
    };
    move_if(requests, rivals, unsettled, |request| request);
    let first = won.len();
    for (entry, request) in grow(won, requests.len()).iter_mut().zip(requests.iter()) {
        let port = &mut ports[request.output as usize];
        port.output_bid = 0;
        *entry = accept(port, vcs, request, request.vcs & !port.held, vcs_per_port);
    }
    requests.clear();
    move_if(
        rivals,
        requests,
        |request| request.vcs & !ports[request.output as usize].held == 0,
        |request| request,
    );
    rivals.sort_unstable_by_key(|request| request.output);
    for contest in rivals.chunk_by(|a, b| a.output == b.output) {
        let port = &mut ports[contest[0].output as usize];
        let (free, first_vc) = (!port.held, (contest[0].output * vcs_per_port) as usize);
        port.output_bid = 0;
        for request in contest {
            let grants = |&vc: &u32| {
                let turn = |rival: &Request| {
                    rival.input.position().wrapping_sub(vcs[first_vc + vc as usize].grant)
                };
                contest.iter().all(|rival| rival.vcs >> vc & 1 == 0 || turn(rival) >= turn(request))
            };
            match ones(request.vcs & free).filter(grants).fold(0, |set, vc| set | 1 << vc) {
                0 => requests.push(*request),
                granted => won.push(accept(port, vcs, request, granted, vcs_per_port)),
            }
        }
    }
    rivals.clear();
    for entry in &won[first..] {
        vcs[entry.output.index as usize].grant = entry.input.position() + 1;
    }
}

#[inline(always)]
fn accept(
    port: &mut PortState,
    vcs: &mut [VirtualChannel],
    request: &Request,
    granted: u64,
    vcs_per_port: u32,
) -> Active {
    let input = &mut vcs[request.input.index as usize];
    let later = granted
        & u64::MAX << input.out_vc << 1
        & u64::from(input.out_number == request.number).wrapping_neg();
    let vc = std::hint::select_unpredictable(later != 0, later, granted).trailing_zeros() as u8;
    (input.out_number, input.out_vc) = (request.number, vc);
    port.held |= 1 << vc;
    Active {
        input: request.input,
        output: Place::new(request.output, request.number, vc, vcs_per_port),
        flags: request.flags,
    }
}
