//! A search from outside the crate gets every scheduler:
//! `cargo run --release --example uts -- bench --scheduler static,queue,steal,chili`
//!
//! This is the Unbalanced Tree Search benchmark (Olivier and others, 2006): count the nodes of a
//! random tree. Each node has a 20-byte state, from which its number of children follows. A child's
//! state is the SHA-1 hash of its parent's state and its own index. So the tree is the same in any
//! order of search, but nothing short of searching a subtree tells how large it is.

use queenside::{Case, Context, Error, Registry, Selection, Solver, Tree, Verdict, Workload};

/// How many children the nodes of a tree have.
#[derive(Clone, Copy)]
enum Shape {
    /// A geometrically distributed number with this mean, down to a fixed depth.
    Geometric { mean: f64, depth: u32 },
    /// The root has `root_children`. Any other node has `children` with some `chance`, or else none.
    /// Where that comes to about one child for each node, a few subtrees are huge and very deep.
    Binomial { root_children: u32, chance: f64, children: u32 },
}

#[derive(Clone, Copy)]
struct UtsTree {
    shape: Shape,
    seed: u32,
    /// Its published number of nodes, which only checks the answers.
    size: u128,
}

/// `-t 1 -a 3 -d 10 -b 4 -r 19`.
const T1: UtsTree =
    UtsTree { shape: Shape::Geometric { mean: 4.0, depth: 10 }, seed: 19, size: 4_130_071 };
/// `-t 0 -b 2000 -q 0.124875 -m 8 -r 42`, which is 1,572 deep.
const T3: UtsTree = UtsTree {
    shape: Shape::Binomial { root_children: 2000, chance: 0.124875, children: 8 },
    seed: 42,
    size: 4_112_897,
};
/// The benchmark's limit on the children of a node in a geometric tree.
const MOST_CHILDREN: u32 = 100;

struct Node {
    state: [u8; 20],
    depth: u32,
}

fn hash(prefix: &[u8], number: u32) -> [u8; 20] {
    let mut hasher = sha1_smol::Sha1::from(prefix);
    hasher.update(&number.to_be_bytes());
    hasher.digest().bytes()
}

impl UtsTree {
    fn root(&self) -> Node {
        Node { state: hash(&[0; 16], self.seed), depth: 0 }
    }

    fn children(&self, node: &Node) -> u32 {
        // The last 31 bits of the state, as a fraction from 0 to 1.
        let [.., a, b, c, d] = node.state;
        let random = f64::from(u32::from_be_bytes([a & 0x7f, b, c, d])) / f64::from(1u32 << 31);
        match self.shape {
            Shape::Geometric { mean, depth } if node.depth < depth => {
                let children = (1.0 - random).ln() / (1.0 - 1.0 / (1.0 + mean)).ln();
                (children as u32).min(MOST_CHILDREN)
            }
            Shape::Binomial { root_children, .. } if node.depth == 0 => root_children,
            Shape::Binomial { chance, children, .. } if random < chance => children,
            _ => 0,
        }
    }
}

impl Tree for UtsTree {
    type Node = Node;

    /// Large subtrees start at any depth, so every node is a task.
    fn default_cutoff(&self) -> u32 {
        u32::MAX
    }

    fn split(&self, node: &Node, mut spawn: impl FnMut(Node)) {
        for index in 0..self.children(node) {
            spawn(Node { state: hash(&node.state, index), depth: node.depth + 1 });
        }
    }

    fn count(&self, _leaf: Node) -> u64 {
        1
    }

    fn own_count(&self, _parent: &Node) -> u64 {
        1
    }
}

struct Uts;

impl Workload for Uts {
    type Input = UtsTree;
    type Answer = u128;

    fn name(&self) -> &str {
        "uts"
    }

    fn description(&self) -> &str {
        "Count the nodes of the unbalanced trees T1 and T3"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<UtsTree>>, Error> {
        if selection.sizes.is_some() || !selection.puzzles.is_empty() {
            return Err(Error::Input("uts has only its two trees, T1 and T3".into()));
        }
        Ok(vec![Case::new("T1", || Ok(T1)), Case::new("T3", || Ok(T3))])
    }

    fn check(&self, tree: &UtsTree, &answer: &u128) -> Verdict {
        Verdict::of_count(answer, Some(tree.size))
    }

    fn summary(&self, answer: &u128) -> String {
        answer.to_string()
    }
}

struct Search;

impl Solver<Uts> for Search {
    fn name(&self) -> &str {
        "search"
    }

    fn solve(&self, tree: &UtsTree, context: &Context) -> Result<u128, Error> {
        context.count_tree(tree, vec![tree.root()])
    }

    fn nodes(&self, tree: &UtsTree, context: &Context) -> Result<Option<u64>, Error> {
        context.count_nodes(tree, vec![tree.root()]).map(Some)
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

fn main() -> Result<std::process::ExitCode, Error> {
    Ok(queenside::run_cli(Registry::new().add_workload(Uts)?.add_solver(Search)?))
}

#[test]
fn the_trees_have_their_published_sizes_on_every_scheduler() {
    for scheduler in ["serial", "static", "queue", "steal", "rayon", "rayon-join", "chili"] {
        let context = Context::builder().scheduler(scheduler.parse().unwrap()).threads(2);
        let context = context.build().unwrap();
        for tree in [T1, T3] {
            assert_eq!(Search.solve(&tree, &context).unwrap(), tree.size, "{scheduler}");
        }
    }
}
