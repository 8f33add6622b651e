//! Published counts. They check answers; no solver reads them.
//!
//! They are from the On-Line Encyclopedia of Integer Sequences (OEIS Foundation, CC BY-SA 4.0).
//! Each table is indexed by N, from 0.

/// All solutions: sequence A000170.
const TOTAL: [u128; 28] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2_680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
];

/// Those that a half turn leaves unchanged: sequence A032522. The empty board is its own image.
const HALF_TURN: [u128; 28] = [
    1,
    1,
    0,
    0,
    2,
    2,
    4,
    8,
    4,
    16,
    12,
    48,
    80,
    136,
    420,
    1_240,
    3_000,
    8_152,
    18_104,
    44_184,
    144_620,
    375_664,
    1_250_692,
    3_581_240,
    11_675_080,
    34_132_592,
    115_718_268,
    320_403_024,
];

/// Those that a quarter turn leaves unchanged: sequence A033148.
const QUARTER_TURN: [u128; 28] = [
    1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3_328, 3_264, 0,
    0,
];

/// Q(n), the number of solutions; `None` beyond the values that have been confirmed.
pub(crate) fn total(n: u32) -> Option<u128> {
    TOTAL.get(n as usize).copied()
}

/// A value of Q(n) that others have reported, but that is not yet in the published tables.
pub(crate) struct Report {
    pub(crate) total: u128,
    /// Who reports it, as a noun phrase.
    pub(crate) source: &'static str,
}

/// The programs are `peterallenwebb/pnqueens` and `SergeyChere/colorsplit-nqueens` on GitHub.
pub(crate) fn reported_total(n: u32) -> Option<Report> {
    let (total, source) = match n {
        28 => (2_564_269_152_506_723_832, "two programs, pnqueens and colorsplit-nqueens"),
        29 => (28_898_919_943_828_158_328, "one run of pnqueens"),
        _ => return None,
    };
    Some(Report { total, source })
}

/// The solutions that a half turn leaves unchanged.
pub(crate) fn half_turn(n: u32) -> Option<u128> {
    HALF_TURN.get(n as usize).copied()
}

/// The solutions that a quarter turn leaves unchanged.
pub(crate) fn quarter_turn(n: u32) -> Option<u128> {
    QUARTER_TURN.get(n as usize).copied()
}
