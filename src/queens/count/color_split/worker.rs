//! Counting one block: build the tile for its `v`, then join it with the streams of its `u`.

use std::ops::Range;

use super::board::{Class, LineSet};
use super::kernels::{
    Counter, Generator, Layout, Listing, Matrix, Pile, Sifter, Slabs, Stream, Tree, Weights,
};
use super::part::{Axis, Block, Entry, Join, Part};
use super::shape::Shape;
use crate::simd::MAX_LANES;
use crate::{Context, Error};

/// What is built once for some `v`, `r` and `s`, and then only read, for any `u`.
pub(super) struct Tile {
    /// Trimmed; its `u` are those that it may be joined with.
    pub(super) block: Block,
    columns: Vec<TileColumns>,
    dense: Dense,
    shape: Shape,
}

/// The tile's data for one `v`. The row sets are those of the block that symmetry keeps.
struct TileColumns {
    sparse: Slabs,
    /// The row of the sparse matrix for each `s`.
    s_places: Vec<u32>,
    /// The kinds of the sparse matrix's rows and columns.
    s_kinds: Vec<u8>,
    r_kinds: Vec<u8>,
}

enum Dense {
    Slabs(Vec<Slabs>),
    /// One tree for all `v`: the larger a tree, the more its leaves have in common.
    Tree(Tree),
}

/// One thread's scratch space.
pub(super) struct Worker {
    generator: Generator,
    counter: Counter,
    sifter: Box<Sifter>,
    /// For each `u` of a join.
    sparse_streams: Vec<Stream>,
    dense_streams: Vec<Stream>,
    sparse: Matrix,
    dense: Matrix,
    turned: Matrix,
    weights: Weights,
    pile: Pile,
    /// One 16-bit digit of each weighted sparse count, by `v`, `s`, `u` and `r`.
    worth: Vec<u16>,
}

/// Runs `work` on the listing of the sparse or dense color's placements on `columns`.
fn with_listing<T>(
    class: Class,
    columns: LineSet,
    row_sets: impl Iterator<Item = (LineSet, usize)>,
    work: impl FnOnce(Listing<'_>) -> T,
) -> T {
    work(Listing { class, columns, row_sets: &mut { row_sets } })
}

fn dense_sets<'a>(
    axis: &'a Axis,
    range: &Range<usize>,
) -> impl Iterator<Item = (LineSet, usize)> + use<'a> {
    axis.sets[range.clone()].iter().map(|set| set.dense).zip(0..)
}

fn sparse_sets<'a>(
    axis: &'a Axis,
    range: &Range<usize>,
) -> impl Iterator<Item = (LineSet, usize)> + use<'a> {
    axis.sets[range.clone()].iter().map(|set| set.sparse).zip(0..)
}

/// The dense row sets of `range` with a spread of at least `least`, tagged from `first_tag` on.
fn wide_sets<'a>(
    axis: &'a Axis,
    range: &Range<usize>,
    least: u32,
    first_tag: usize,
) -> impl Iterator<Item = (LineSet, usize)> + use<'a> {
    let tagged = axis.sets[range.clone()].iter().zip(first_tag..);
    tagged.filter(move |(set, _)| set.spread >= least).map(|(set, tag)| (set.dense, tag))
}

fn kinds_by_place(axis: &Axis, range: &Range<usize>, places: &[u32], v: &Entry) -> Vec<u8> {
    let mut kinds = vec![0; places.len()];
    range
        .clone()
        .zip(places)
        .for_each(|(index, &place)| kinds[place as usize] = axis.kind(index, v) as u8);
    kinds
}

fn gcd(a: u32, b: u32) -> u32 {
    super::gcd(a as usize, b as usize) as u32
}

impl Worker {
    pub(super) fn new() -> Worker {
        Worker {
            generator: Generator::default(),
            counter: Counter::default(),
            sifter: Sifter::new(),
            sparse_streams: Vec::new(),
            dense_streams: Vec::new(),
            sparse: Matrix::default(),
            dense: Matrix::default(),
            turned: Matrix::default(),
            weights: Default::default(),
            pile: Pile::default(),
            worth: Vec::new(),
        }
    }

    /// Builds the tile of a trimmed block that fits `shape`; `None` if it has more placements
    /// than the shape has room for, and must be split.
    pub(super) fn tile(
        &mut self,
        part: &Part,
        block: &Block,
        shape: &Shape,
        context: &Context,
    ) -> Result<Option<Tile>, Error> {
        let mut dense = match shape.join {
            Join::Count => Dense::Slabs(Vec::new()),
            Join::Sift => match self.tree(part, block, shape, context)? {
                Some(tree) => Dense::Tree(tree),
                None => return Ok(None),
            },
        };
        let mut columns = Vec::new();
        for v in &part.v.sets[block.v.clone()] {
            let (r, s) = (part.r.kept(&block.r, v), part.s.kept(&block.s, v));
            let by_length = shape.join == Join::Count;
            let sparse =
                with_listing(part.sparse_tile(), v.sparse, sparse_sets(&part.r, &r), |listing| {
                    Slabs::new(&mut self.generator, listing, r.len(), by_length, context)
                })?;
            let s_places = match &mut dense {
                Dense::Tree(_) => (0..s.len() as u32).collect(),
                Dense::Slabs(all) => {
                    let slabs = with_listing(
                        part.dense_tile(),
                        v.dense,
                        dense_sets(&part.s, &s),
                        |listing| {
                            Slabs::new(&mut self.generator, listing, s.len(), by_length, context)
                        },
                    )?;
                    let places = slabs.places.clone();
                    all.push(slabs);
                    places
                }
            };
            let s_kinds = kinds_by_place(&part.s, &s, &s_places, v);
            let r_kinds = kinds_by_place(&part.r, &r, &sparse.places, v);
            columns.push(TileColumns { sparse, s_places, s_kinds, r_kinds });
        }
        Ok(Some(Tile { block: block.clone(), columns, dense, shape: *shape }))
    }

    fn tree(
        &mut self,
        part: &Part,
        block: &Block,
        shape: &Shape,
        context: &Context,
    ) -> Result<Option<Tree>, Error> {
        let layout = Layout::new(part.n());
        let mut has_overflowed = false;
        self.pile.reset(layout, shape.placements);
        for (index, v) in part.v.sets[block.v.clone()].iter().enumerate() {
            let (u, r) = (part.u.kept(&block.u, v), part.r.kept(&block.r, v));
            let least = part
                .spread_needed()
                .saturating_sub(v.spread + part.u.widest(&u) + part.r.widest(&r));
            let sets = wide_sets(&part.s, &part.s.kept(&block.s, v), least, index * block.s.len());
            with_listing(part.dense_tile(), v.dense, sets, |listing| {
                self.pile.extend(&mut self.generator, listing, context, &mut |pile| {
                    (has_overflowed, pile.len) = (true, 0);
                    Ok(())
                })
            })?;
            if has_overflowed && block.v.len() * block.s.len() == 1 {
                // One list cannot be split; the shape's headroom makes this all but impossible.
                return self.tree(
                    part,
                    block,
                    &Shape { placements: 2 * self.pile.capacity, ..*shape },
                    context,
                );
            } else if has_overflowed {
                return Ok(None);
            }
        }
        Tree::new(&mut self.pile, layout, Tile::worth_stride(block, shape), context).map(Some)
    }

    /// The twelfths of the tile's block, for as many of its `u` as its shape allows at once.
    pub(super) fn join(
        &mut self,
        part: &Part,
        tile: &Tile,
        u: Range<usize>,
        context: &Context,
    ) -> Result<u128, Error> {
        let Some(block) = part.trim(&Block { u, ..tile.block.clone() }) else { return Ok(0) };
        match &tile.dense {
            Dense::Slabs(dense) => self.count(part, tile, dense, block.u, context),
            Dense::Tree(tree) => self.sift(part, tile, tree, block.u, context),
        }
    }

    fn list_sparse_streams(
        &mut self,
        part: &Part,
        s: &Range<usize>,
        us: &Range<usize>,
        context: &Context,
    ) -> Result<(), Error> {
        self.sparse_streams.resize_with(us.len(), Stream::default);
        for (u, stream) in part.u.sets[us.clone()].iter().zip(&mut self.sparse_streams) {
            with_listing(part.sparse_stream(), u.sparse, sparse_sets(&part.s, s), |listing| {
                stream.fill(&mut self.generator, listing, s.len(), context)
            })?;
        }
        Ok(())
    }

    /// Fills `self.sparse` and `self.weights` for one unit, from one of the sparse streams.
    fn count_sparse(
        &mut self,
        columns: &TileColumns,
        stream: usize,
        weights: [[u32; 4]; 4],
        context: &Context,
    ) -> Result<(), Error> {
        self.weights.set(weights, &columns.s_kinds, &columns.r_kinds);
        self.counter.join(
            &columns.sparse,
            &self.sparse_streams[stream],
            &columns.s_places,
            &mut self.sparse,
            context,
        )
    }

    /// Counts both colors of each unit, and multiplies.
    fn count(
        &mut self,
        part: &Part,
        tile: &Tile,
        dense: &[Slabs],
        us: Range<usize>,
        context: &Context,
    ) -> Result<u128, Error> {
        let Block { r, s, .. } = &tile.block;
        self.list_sparse_streams(part, s, &us, context)?;
        self.dense_streams.resize_with(us.len(), Stream::default);
        for (u, stream) in part.u.sets[us.clone()].iter().zip(&mut self.dense_streams) {
            with_listing(part.dense_stream(), u.dense, dense_sets(&part.r, r), |listing| {
                stream.fill(&mut self.generator, listing, r.len(), context)
            })?;
        }
        let mut total = 0;
        for ((v, columns), dense) in tile.block.v.clone().zip(&tile.columns).zip(dense) {
            for (index, u) in
                us.clone().enumerate().filter(|&(_, u)| part.trim(&tile.unit(v, u)).is_some())
            {
                self.count_sparse(columns, index, part.weights(v, u), context)?;
                self.counter.join(
                    dense,
                    &self.dense_streams[index],
                    &columns.sparse.places,
                    &mut self.dense,
                    context,
                )?;
                let lane_bits = 2 * tile.shape.digit_bits;
                total += self.sparse.dot(
                    &self.dense,
                    &self.weights,
                    lane_bits,
                    &mut self.turned,
                    context.simd(),
                );
            }
        }
        Ok(total)
    }

    /// Counts the sparse color into a table, and lets each dense pair look up what it is worth.
    fn sift(
        &mut self,
        part: &Part,
        tile: &Tile,
        tree: &Tree,
        us: Range<usize>,
        context: &Context,
    ) -> Result<u128, Error> {
        let Block { v: vs, r, s, .. } = &tile.block;
        let units = vs
            .clone()
            .zip(&tile.columns)
            .flat_map(|(v, columns)| us.clone().map(move |u| (v, u, columns)));
        // Most blocks have one weight throughout; leaving it out keeps the cells small.
        let common = units
            .fold(0, |common, (v, u, columns)| {
                gcd(common, columns.common_weight(part.weights(v, u)))
            })
            .max(1);
        let tile_spread = part.v.widest(vs) + part.s.widest(s);

        // Cells are narrow to stay in the cache. Counts that outgrow them go a digit at a time.
        let (mut total, mut shift) = (0, 0);
        loop {
            let union = self.fill_worth(part, tile, &us, common, shift, context)?;
            let Worker { pile, sifter, worth, generator, .. } = self;
            let mut sum = 0;
            let mut drain =
                |pile: &mut Pile| sifter.sift(tree, pile, worth, context).map(|more| sum += more);
            pile.reset(Layout::new(part.n()), tile.shape.placements);
            for (index, u) in part.u.sets[us.clone()].iter().enumerate() {
                let least = part.spread_needed().saturating_sub(tile_spread + u.spread);
                with_listing(
                    part.dense_stream(),
                    u.dense,
                    wide_sets(&part.r, r, least, index * r.len().next_multiple_of(MAX_LANES)),
                    |listing| pile.extend(generator, listing, context, &mut drain),
                )?;
            }
            drain(pile)?;
            total += sum << shift;
            shift += tile.shape.digit_bits;
            if u64::from(union) >> shift == 0 {
                return Ok(total * u128::from(common));
            }
        }
    }

    /// Fills the table with the digit at `shift`; returns the union of the whole values' bits.
    fn fill_worth(
        &mut self,
        part: &Part,
        tile: &Tile,
        us: &Range<usize>,
        common: u32,
        shift: u32,
        context: &Context,
    ) -> Result<u32, Error> {
        let Block { v: vs, r, s, .. } = &tile.block;
        let stride = Tile::worth_stride(&tile.block, &tile.shape);
        let width = r.len().next_multiple_of(MAX_LANES);
        let cells = vs.len() * s.len() * stride;
        if self.worth.len() < cells {
            self.worth = Vec::new();
            self.worth = vec![0; cells];
        }
        let mut union = 0;
        self.list_sparse_streams(part, s, us, context)?;
        for (v, columns) in vs.clone().zip(&tile.columns) {
            for u in us.clone() {
                let first = (v - vs.start) * s.len() * stride + (u - us.start) * width;
                if part.trim(&tile.unit(v, u)).is_some() {
                    let weights = part.weights(v, u).map(|row| row.map(|weight| weight / common));
                    self.count_sparse(columns, u - us.start, weights, context)?;
                    union |= self.sparse.weigh_into(
                        &self.weights,
                        shift,
                        &mut self.worth[first..],
                        width,
                        stride,
                        context.simd(),
                    );
                } else {
                    // The stream serves every `v`, so it has pairs that symmetry rules out for this one.
                    self.worth[first..]
                        .chunks_mut(stride)
                        .take(s.len())
                        .for_each(|row| row[..width].fill(0));
                }
            }
        }
        if tile.shape.digit_bits < u16::BITS {
            self.worth.iter_mut().for_each(|cell| *cell &= (1 << tile.shape.digit_bits) - 1);
        }
        Ok(union)
    }
}

impl Tile {
    /// The cells of the worth table for one `v` and `s`.
    fn worth_stride(block: &Block, shape: &Shape) -> usize {
        shape.u_at_once(block) * block.r.len().next_multiple_of(MAX_LANES)
    }

    fn unit(&self, v: usize, u: usize) -> Block {
        Block { v: v..v + 1, u: u..u + 1, ..self.block.clone() }
    }
}

impl TileColumns {
    /// The greatest common divisor of those `weights` that occur.
    fn common_weight(&self, weights: [[u32; 4]; 4]) -> u32 {
        let occurring =
            |kinds: &[u8]| super::board::bits(kinds.iter().fold(0, |seen, kind| seen | 1 << kind));
        let pairs = occurring(&self.s_kinds)
            .flat_map(|s| occurring(&self.r_kinds).map(move |r| weights[s][r]));
        pairs.fold(0, gcd)
    }
}
