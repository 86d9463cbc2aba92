//! The budget, and giving memory back.

use proptest::collection::vec;
use proptest::prelude::*;
use room_loader::{Address, Arena, Bytes, Hops, Lender, Loan, Pool, Span};

use crate::heap::{ALIGNMENT_LOSS, ModelHeap, overlap};

const NO_LIMIT: Bytes = Bytes(u32::MAX);

fn lend(arena: &mut Arena<ModelHeap>, len: Bytes) -> Option<(Loan, Span)> {
    let start = arena.open(len + Bytes(500))?;
    Some((arena.keep(len)?, Span { start, len }))
}

#[derive(Clone, Copy, Debug)]
enum Take {
    Permanent,
    Table,
    Loan,
    Texture,
    Abandoned,
}

fn takes() -> impl Strategy<Value = Vec<(Take, u32)>> {
    let kind = prop_oneof![
        Just(Take::Permanent),
        Just(Take::Table),
        Just(Take::Loan),
        Just(Take::Texture),
        Just(Take::Abandoned),
    ];
    let size = prop_oneof![20 => 0..30_000u32, 1 => u32::MAX - 40..=u32::MAX];
    vec((kind, size), 0..60)
}

#[derive(Clone, Copy, Debug)]
enum Play {
    Pin(usize),
    Unpin(usize),
    /// Asks for the first size, loads a texture, and keeps that many percent.
    Model(u32, u32),
    Texture(u32),
}

fn plays() -> impl Strategy<Value = Vec<Play>> {
    let play = prop_oneof![
        any::<usize>().prop_map(Play::Pin),
        any::<usize>().prop_map(Play::Unpin),
        (1..40_000u32, 0..=100u32).prop_map(|(size, kept)| Play::Model(size, kept)),
        (1..5_000u32).prop_map(Play::Texture),
    ];
    vec(play, 0..60)
}

struct Lent {
    loan: Loan,
    span: Span,
    pins: u32,
    overwritten: bool,
}

/// Every block, and who has it.
struct Owners {
    lent: Vec<Lent>,
    game: Vec<Span>,
}

impl Owners {
    fn give(&mut self, start: Address, len: Bytes) {
        let span = Span { start, len };
        assert_eq!(start.0 % 16, 0);
        assert!(!self.game.iter().any(|&other| overlap(span, other)));
        let mut covered = Bytes(0);
        for lent in self.lent.iter_mut().filter(|lent| overlap(span, lent.span)) {
            assert_eq!(lent.pins, 0, "a pinned block was given away");
            lent.overwritten = true;
            covered = covered + (span.end().min(lent.span.end()) - start.max(lent.span.start));
        }
        assert_eq!(covered, len, "memory that was never lent was given away");
        self.game.push(span);
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_budget_keeps_the_reserve_and_the_limit(
        banks in [0..100_000u32, 0..400_000u32],
        reserve in 0..200_000u32,
        limit in prop_oneof![Just(0), 0..300_000u32, Just(u32::MAX)],
        takes in takes(),
    ) {
        let heap = ModelHeap::new(banks);
        let mut arena = heap.arena(Bytes(reserve), Bytes(limit));
        let at_start = (heap.total_free(), heap.largest_free());
        let mut exempt = Bytes(0);
        let mut blocks: Vec<Span> = Vec::new();

        for (take, size) in takes {
            let (len, before) = (Bytes(size), heap.total_free());
            let start = match take {
                Take::Permanent => arena.allocate(len),
                Take::Table => arena.allocate_table(len),
                Take::Loan => lend(&mut arena, len).map(|(_, span)| span.start),
                Take::Texture => arena.affords(len.in_lines()).then(|| heap.allocate_high(len).unwrap()),
                Take::Abandoned => {
                    arena.open(len);
                    arena.discard();
                    None
                }
            };
            let Some(start) = start else {
                prop_assert!(before - heap.total_free() < Bytes::LINE, "a refusal cost memory");
                continue;
            };
            if matches!(take, Take::Permanent) {
                exempt = exempt + (before - heap.total_free());
            }
            let span = Span { start, len: len.in_lines() };
            prop_assert_eq!(start.0 % 16, 0);
            prop_assert!(!blocks.iter().any(|&other| overlap(span, other)));
            prop_assert!(heap.largest_free() >= Bytes(reserve));
            blocks.push(span);
        }
        prop_assert!(at_start.0 - heap.total_free() - exempt <= Bytes(limit) + ALIGNMENT_LOSS);
        prop_assert!(heap.largest_free() + ALIGNMENT_LOSS >= at_start.1.min(Bytes(reserve)));
    }

    #[test]
    fn the_game_gets_back_only_what_is_not_pinned(
        onboard in 0..60_000u32,
        sizes in vec(1..1_500u32, 1..40),
        plays in plays(),
    ) {
        let heap = ModelHeap::new([onboard, 900_000]);
        let mut arena = heap.arena(Bytes(0), NO_LIMIT);
        let lend = |&lines: &u32| {
            let (loan, span) = lend(&mut arena, Bytes(lines * 16)).unwrap();
            Lent { loan, span, pins: 0, overwritten: false }
        };
        let mut owners = Owners { lent: sizes.iter().map(lend).collect(), game: Vec::new() };

        for play in plays {
            match play {
                Play::Pin(index) => {
                    let lent = &mut owners.lent[index % sizes.len()];
                    let pinned = arena.pin(lent.loan);
                    prop_assert!(!(pinned && lent.overwritten));
                    prop_assert!(pinned || lent.pins == 0);
                    lent.pins += u32::from(pinned);
                }
                Play::Unpin(index) => {
                    let lent = &mut owners.lent[index % sizes.len()];
                    if lent.pins > 0 {
                        lent.pins -= 1;
                        arena.unpin(lent.loan);
                        arena.end_frame(0);
                    }
                }
                Play::Texture(size) => {
                    let promised = arena.apparent_free(Bytes(0)) >= Bytes(size);
                    match arena.give_back_high(Bytes(size)) {
                        Some(start) => owners.give(start, Bytes(size)),
                        None => prop_assert!(!promised),
                    }
                }
                Play::Model(size, percent) => {
                    let Some(start) = arena.give_back_low(Bytes(size)) else {
                        for lent in owners.lent.iter().filter(|lent| lent.span.len >= Bytes(size)) {
                            prop_assert!(lent.pins > 0 || !arena.pin(lent.loan), "a block was withheld");
                        }
                        continue;
                    };
                    owners.give(start, Bytes(size));
                    let model = owners.game.len() - 1;
                    if let Some(texture) = arena.give_back_high(Bytes(700)) {
                        owners.give(texture, Bytes(700));
                        prop_assert!(!arena.resize_given(texture, Bytes(0)));
                    }
                    owners.game[model].len = Bytes(size * percent / 100);
                    prop_assert!(arena.resize_given(start, owners.game[model].len));
                }
            }
        }
    }
}

#[test]
fn the_budget_is_used_to_the_last_line() {
    let heap = ModelHeap::new([0, 100_000]);
    let mut arena = heap.arena(Bytes(20_000), NO_LIMIT);
    while arena.allocate(Bytes(16)).is_some() {}
    assert!(heap.largest_free() < Bytes(20_016));
}

#[test]
fn a_limit_of_nothing_still_serves_what_is_not_a_cache() {
    let mut arena = ModelHeap::new([0, 100_000]).arena(Bytes(0), Bytes(0));
    assert!(arena.allocate(Bytes(5_000)).is_some());
    assert!(arena.allocate_table(Bytes(16)).is_none());
    assert!(lend(&mut arena, Bytes(16)).is_none());
}

#[test]
fn all_that_was_lent_comes_back_in_one_piece() {
    let mut arena = ModelHeap::new([0, 100_000]).arena(Bytes(0), NO_LIMIT);
    let lend = |_| lend(&mut arena, Bytes(8_000)).unwrap();
    let lent: Vec<_> = (0..10).map(lend).collect();
    assert_eq!(arena.give_back_low(Bytes(80_001)), None);
    assert_eq!(arena.give_back_low(Bytes(80_000)), Some(lent[0].1.start));
    assert!(lent.iter().all(|&(loan, _)| !arena.pin(loan)));

    // What a model gives up when it shrinks is used again.
    assert!(arena.resize_given(lent[0].1.start, Bytes(8_000)));
    assert_eq!(arena.give_back_low(Bytes(72_000)), Some(lent[1].1.start));
}

/// Ten replaceable blocks of 8,000 bytes, the first nearest, and 20,000 free for the game.
fn full_pool() -> (ModelHeap, Arena<'static, ModelHeap>, Vec<(Loan, Span)>) {
    let heap = ModelHeap::new([0, 101_000]);
    let mut arena = heap.arena(Bytes(20_000), NO_LIMIT);
    let lent: Vec<_> = (0..10)
        .map(|_| lend(&mut arena, Bytes(8_000)).unwrap())
        .collect();
    for (hops, &(loan, _)) in (0..).zip(&lent) {
        assert!(arena.want(loan, Hops(hops)));
    }
    (heap, arena, lent)
}

#[test]
fn the_furthest_blocks_make_way_and_only_for_something_nearer() {
    let (_, mut arena, lent) = full_pool();
    assert_eq!(arena.lend(Bytes(16), Hops(9)), None);
    let (loan, start) = arena.lend(Bytes(9_000), Hops(3)).unwrap();
    assert_eq!(start, lent[8].1.start);
    assert!(!arena.pin(lent[8].0) && !arena.pin(lent[9].0) && arena.pin(lent[7].0));

    // What the workspace didn't need is used before anything else is lost.
    arena.settle(loan, Bytes(4_000));
    let (_, next) = arena.lend(Bytes(12_000), Hops(3)).unwrap();
    assert_eq!(next, start + Bytes(4_000));
    assert!(arena.pin(loan));
}

#[test]
fn a_block_outlasts_the_graphics_tasks_that_may_draw_it() {
    let (_, mut arena, lent) = full_pool();
    assert!(arena.pin(lent[9].0));
    arena.unpin(lent[9].0);
    // The task that was being built, and then two more with that one still running.
    for unfinished in 1..=3 {
        arena.end_frame(unfinished);
        assert_eq!(arena.lend(Bytes(16), Hops(8)), None);
        assert_eq!(arena.give_back_low(Bytes(80_000)), None);
    }
    arena.end_frame(3);
    assert!(arena.give_back_low(Bytes(80_000)).is_some());
}

#[test]
fn a_game_that_eats_its_reserve_has_a_piece_cleared_of_loaded_rooms() {
    let (heap, mut arena, lent) = full_pool();
    lent.iter().for_each(|&(loan, _)| assert!(arena.pin(loan)));
    heap.allocate_high(Bytes(15_000)).unwrap();
    arena.end_frame(0);

    // Every room is unloaded and loaded again, but two of them can't come back.
    let reload = |&&(loan, _): &&(Loan, Span)| {
        arena.unpin(loan);
        arena.pin(loan)
    };
    assert_eq!(lent.iter().filter(reload).count(), 8);
    arena.end_frame(0);
    assert_eq!(arena.lend(Bytes(16), Hops(0)), None);
    assert!(arena.give_back_low(Bytes(10_000)).is_some());
}

#[test]
fn an_earlier_cache_leaves_up_to_two_thirds_for_a_later_one() {
    let mut arena = ModelHeap::new([0, 200_000]).arena(Bytes(0), Bytes(90_000));
    arena.withhold(Bytes(70_000));
    assert!(arena.affords(Bytes(30_000)) && !arena.affords(Bytes(30_016)));
    arena.withhold(Bytes(0));
    assert!(arena.affords(Bytes(90_000)));
}
