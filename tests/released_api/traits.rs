//! The traits that each public type implements. The compiler does the checking.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, BitXorAssign, Deref, Not};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use queenside::network::{
    self, ArrayChecker, BitboardChecker, Checker, Color, IllegalMove, Move, ParseMoveError, Path,
    Position, PositionError, SquareSet,
};
use queenside::queens::{self, Answer, Completion, Diagonal, Fault, Placement, Puzzle, Queens};
use queenside::{
    Case, Context, ContextBuilder, Error, Interrupt, Registry, Scheduler, Selection, Simd, Verdict,
    Workload,
};

/// `implements!(A, B: Clone + Send)` compiles only if `A` and `B` are both `Clone` and `Send`.
macro_rules! implements {
    ($($type:ty),+ : $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

/// What any type has that holds only plain data.
trait PlainData: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}

impl<T> PlainData for T where
    T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
{
}

implements!(Case<u32>, Context, ContextBuilder, Error, Registry: Send + Sync + Unpin + 'static);
implements!(Context: Debug);
implements!(ContextBuilder: Clone + Default);
implements!(Error: StdError);
implements!(Registry: Default);
implements!(Interrupt, Selection: PlainData + Default);
implements!(Verdict: PlainData + Eq);
implements!(Scheduler, Simd: PlainData + Copy + Eq + Hash + Display + FromStr<Err = Error>);

implements!(Queens, Completion: PlainData + Copy + Default);
implements!(Queens: Workload<Input = u32, Answer = u128>);
implements!(Completion: Workload<Input = Puzzle, Answer = Answer>);
implements!(Answer, Placement, Puzzle: PlainData + Eq);
implements!(Fault: PlainData + Eq + StdError);
implements!(queens::Square, Diagonal: PlainData + Copy + Ord + Hash);

implements!(ArrayChecker, BitboardChecker: PlainData + Checker);
implements!(Color, Position: PlainData + Copy + Eq + Hash + Display);
implements!(network::Square, Move: PlainData + Copy + Ord + Hash + Display);
implements!(Move: FromStr<Err = ParseMoveError>);
implements!(Position: FromStr<Err = PositionError>);
implements!(Path: PlainData + Copy + Eq + Display + Deref<Target = [network::Square]>);
implements!(IllegalMove, ParseMoveError, PositionError: PlainData + Eq + StdError);
implements!(IllegalMove: Copy);
implements!(SquareSet: PlainData + Copy + Default + Eq + Hash);
implements!(SquareSet: From<network::Square> + FromIterator<network::Square>);
implements!(SquareSet: BitAnd<Output = SquareSet> + BitOr<Output = SquareSet> + BitOrAssign);
implements!(SquareSet: BitXor<Output = SquareSet> + Not<Output = SquareSet> + BitXorAssign);
