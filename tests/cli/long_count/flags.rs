//! Flags of `count` and `journal` that have no effect.

use super::support::{Q12, Q15};
use crate::driver::{Folder, run};

#[test]
fn only_color_split_heeds_the_memory_bound() {
    run("count 12 --solver bitboard --memory 1K").prints(Q12).says("--memory has no effect");
    run("count 12 --memory 1G").prints(Q12).never_says("warning");
}

#[test]
fn a_seed_does_not_choose_among_all_pieces() {
    let folder = Folder::new();
    folder.run("count 15 --journal j").prints(Q15);
    folder.run("journal audit j --sample all --seed 1").exits(0).says("--seed has no effect");
    folder.run("journal audit j --sample 2 --seed 1").exits(0).never_says("warning");
    folder.run("journal audit j --piece 2 --seed 1").fails(2).says("cannot be used with");
}

#[test]
fn an_audit_says_when_it_passes_over_the_named_back_end() {
    let folder = Folder::new();
    folder.run("count 12 --journal j --simd portable").prints(Q12);
    let has_another = queenside::Simd::available().count() > 1;
    let audit = folder.run("journal audit j --simd portable");
    assert_eq!(audit.exits(0).err.contains("--simd has no effect"), has_another);
    folder.run("journal audit j").exits(0).never_says("warning");
}

#[test]
fn a_merge_counts_classes_without_a_back_end() {
    let folder = Folder::new();
    folder.run("count 12 --journal j").prints(Q12);
    let is_default = queenside::Simd::available().count() == 1;
    let merge = folder.run("journal merge j --classes --simd portable");
    assert_eq!(merge.exits(0).err.contains("--simd has no effect"), !is_default);
}

#[test]
fn an_estimate_warns_once_of_the_threads_that_do_not_fit() {
    let estimate = run("estimate 16 --samples 20 --threads 8 --memory 16M");
    assert_eq!(estimate.exits(0).err.matches("has room for").count(), 1);
}
