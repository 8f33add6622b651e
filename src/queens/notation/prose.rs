//! Text that no grammar reads: titles, headings, labels and a program's summary.
//!
//! It is skipped only if nothing can be lost by that. So it must not look like a board that is
//! mistyped or in an unknown notation, name a square, or change what the squares near it mean.

use super::algebraic;
use super::board::{Content, Purpose};
use super::error::{ParseError, Place, quote};
use super::list::Kind;
use super::pattern::Pattern;
use super::span::{NO_BOARD, Span};

/// Text that looks like a board, or a part of one.
static BOARD_LIKE: Pattern = Pattern::new(
    r"(^|SEP|[:=]) ENTRY (SEP* [\s;|] SEP* ENTRY){2} (SEP|$)       # so 2 4 1 it is
    | (^|SEP|[:=]) ENTRY (SEP+ ENTRY){3} | \d,\d\d?,\d             # with commas, unlike 1,234,567
    | (^|\d:) SEP* ENTRY (SEP* [\s;|] SEP* ENTRY | ,\d\d?) (SEP|$) # 2 4 and so on
    | (^|:) SEP* \d+ SEP+ (\d+ SEP+ \S+ | \S+ SEP+ \d+) (SEP+ \d+)+ SEP* $    # 2 four 1 3
    | ^ SEP* ENTRY (SEP [^a-z\x80-\xff]*)? $                       # an entry, and no word
    | (^|SEP) [a-z] (SEP+ [a-z]){3} (SEP|$)                        # O Q O O
    | \d (\s* (- | -> | → | UNDECODED) \s* \d+){3}                 # 2-4-1-3
    | (\d+ [-/:>]+ \d+ SEP+){3} \d                                 # 1/2, 2/4, 3/1, 4/3
    | ^ (SEP* (CELL | PICTURE | [o+] | true | false)){4,} SEP* $   # oQoo
    | (CELL|UNDECODED){2} QUEEN | CELL QUEEN CELL | (^|SEP) QUEEN (CELL|UNDECODED){2}
    | ^ SEP* CELL* ([._]|·) (SEP* CELL)* SEP* \S? (SEP* CELL)* SEP* $ | UNDECODED \s+ QUEEN \b
    | \d QUEEN \d* / | / \d* QUEEN \d                              # FEN
    | [(\[{] \s* \d+ [,;:\s]+ \d+ \s* [)\]},] | \b [qx] \W? \d+ \]? \s* = \s* \d
    | \b (row|queen) \W* \d+ \D+ col \w* \W* \d | \b col \w* \W* \d+ \D+ row \W* \d",
);
/// Numbers or dots that are usual in prose: `10:11:12`, `1 234 567 nodes`, `wait . . .`, `2)`.
static IDIOM: Pattern = Pattern::new(
    r"\b \d\d? :\d\d :\d\d \b | \b \d{1,3} (\s\d{3})+ \s [a-z]{2} | [a-z]{2} (\s\.){3} \s* $
    | \b sizes (,? \s \d+)+ | ^ \s* \d+ \) \s* $",
);
/// A label or a heading that announces queens, and nothing else.
pub(super) static QUEENS: Pattern = Pattern::new(
    r"^ ([^a-z\x80-\xff] | queens? | qs? | solutions? | board | placements? | answer | case | puzzle
    | givens? | placed? | fixed | initial | pos(itions?)? | row (\W+ col(umn)?)?
    | at | on | is | are | the | n[or]?)* $",
);
/// A word that makes squares something other than queens.
static CONSTRAINT: Pattern = Pattern::new(
    r"\b (block | hole | forbid | exclu | obstacle | walls | avoid | banned | barred | prohibit
    | disallow | unavailable | unusable | unsafe | attacked | disabled | restricted | off.limits
    | taboo | vacant | mines\b | pawns?\b)",
);
/// A word that may do the same, but is common in harmless prose too.
static NEGATION: Pattern = Pattern::new(
    r"\b (no \s+ queens? \s+ (on|in|at|may|here) | not | never | without | except | cannot | empty
    | free | clear | closed | illegal | invalid | removed? | wall | diags | diagonals | \w+n't) \b
    | \b (x \W+ y | col\w* \W+ row) \b",
);
/// A square's name, with the word before it if that makes `A2` the name of an exercise.
static SQUARE: Pattern = Pattern::new(
    r"\b ((exercise | problem | task | assignment | homework | lab | part | sheet | question) \s+)?
    q? [a-z] \d+ \b",
);
/// A program that broke down, or a row of a grid in an old encoding: boards are missing.
static FAILURE: Pattern = Pattern::new(
    r"^ \W* (error | fatal | traceback | exception | segmentation | killed | aborted) \b
    | ^ (SEP|CELL)* UNDECODED (SEP|CELL|UNDECODED)* $ | UNDECODED \d",
);
static TWO_NUMBERS: Pattern = Pattern::new(r"\d SEP+ \d");

/// Among solutions, a word is taken for a square only if it is on a board of this size. That
/// leaves out `Q4`, `v2` and `x86`.
const NAMED_BOARD_SIZE: u32 = 16;
const NAMES_SQUARE: &str = "this names a square, but is no board; begin a remark with #";
const NO_QUEENS: &str = "expected queens, blocks, init or diags before such a list, found {}";

/// Where a piece of prose stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// On a line of its own, above the first board and its size.
    Title,
    /// On a line of its own, further down.
    Text,
    /// Before a board, on the same line.
    Label,
}

/// Takes the prose of one input, and refuses what must not be skipped.
#[derive(Default)]
pub(super) struct Prose {
    /// The number of lines that were skipped.
    lines: u64,
    /// The number and the start of the first.
    first: String,
    /// The prose of a puzzle, which can be judged only when its board is known.
    kept: Vec<(String, Place, Role)>,
    /// The error to give if the input has no board.
    pub(super) without_board: Option<ParseError>,
}

impl Prose {
    /// Skips `text`, which [`may_hold_board`] has passed.
    pub(super) fn skip(
        &mut self,
        text: Span,
        role: Role,
        purpose: Purpose,
    ) -> Result<(), ParseError> {
        if role == Role::Text && FAILURE.matches(text.text) {
            return Err(text.error(NO_BOARD));
        }
        if purpose == Purpose::Solutions {
            if let Some(square) = squares(text, NAMED_BOARD_SIZE).nth((role == Role::Title).into())
            {
                return Err(square.error(NAMES_SQUARE));
            }
            let introduces = role == Role::Label || text.text.trim_end().ends_with(':');
            if introduces && CONSTRAINT.matches(text.text) {
                return Err(text.error(NO_QUEENS));
            }
        }
        if role != Role::Label {
            self.count(text);
        }
        if purpose == Purpose::Puzzle {
            self.kept.push((text.text.into(), text.place, role));
        }
        Ok(())
    }

    /// Counts `line` among those that were skipped.
    pub(super) fn count(&mut self, line: Span) {
        self.lines += 1;
        if self.lines == 1 {
            self.without_board =
                Some(line.error("{} is in no known notation, and no board follows it"));
            self.first = format!("line {}: {}", line.place.line, quote(line.text.trim()));
        }
    }

    /// What to tell the user, if lines were skipped.
    pub(super) fn note(&self) -> Option<String> {
        let Prose { lines, first, .. } = self;
        let count = if *lines == 1 { "1 line".into() } else { format!("{lines} lines") };
        (*lines > 0).then(|| format!("note: skipped {count} of text, from {first}"))
    }

    /// Refuses the prose around a puzzle if it may add to the board, or say that its entries are
    /// no queens. The `board` has this `size`, and begins at `start`.
    pub(super) fn check_puzzle(
        &self,
        board: &Content,
        size: u32,
        start: Place,
    ) -> Result<(), ParseError> {
        // A few squares or numbers could as well be constraints.
        let is_few = matches!(board, Content::Listed(list)
            if list.kind != Kind::Columns || (1..size as usize).contains(&list.len()));
        let says_what_it_holds = matches!(board, Content::Sized(board) if !board.is_matrix);
        for &(ref text, place, role) in &self.kept {
            let span = Span { text, place };
            let introduces = role == Role::Label || role == Role::Text && place < start;
            if let Some(square) = squares(span, size).next() {
                return Err(square.error(NAMES_SQUARE));
            } else if is_few && introduces && !QUEENS.matches(text) {
                return Err(span.error(NO_QUEENS));
            } else if CONSTRAINT.matches(text) && !(says_what_it_holds && role == Role::Title)
                || NEGATION.matches(text) && (is_few || role == Role::Text)
                || TWO_NUMBERS.matches(text) && role == Role::Text
            {
                return Err(span.error("{} may change the puzzle; begin a remark with #"));
            }
        }
        Ok(())
    }
}

/// Whether `text` may hold a board, or a part of one.
pub(super) fn may_hold_board(text: &str) -> bool {
    BOARD_LIKE.matches(text) && BOARD_LIKE.matches_without(&IDIOM, text)
}

/// Where `text` names a square of a board of this `size`.
fn squares(text: Span, size: u32) -> impl Iterator<Item = Place> {
    SQUARE.find_all(text.text).filter_map(move |found| {
        let name = algebraic::parse(Span { text: &text.text[found.clone()], ..text }).ok()?;
        (name.min_size(None) <= size).then(|| text.place.after(&text.text[..found.start]))
    })
}
