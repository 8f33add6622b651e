//! `tree`.

use serde_json::json;

use crate::driver::{Folder, run};

const STRATEGIES: &str =
    "permutations,matrix,dancing-links,array,bitboard,mirror,symmetry,frontier";

#[test]
fn the_eight_queens_have_their_known_tree() {
    // They add up to the 2,057 of OEIS A319283.
    let profile = [1, 8, 42, 140, 344, 568, 550, 312, 92];
    let expected = json!([{"solver": "array", "nodes_by_depth": profile}]);
    assert_eq!(run("tree 8 --solver array --json").json(), expected);
    run("tree 8").exits(0).shows("2,057");
}

#[test]
fn the_depths_add_up_to_the_nodes_of_a_benchmark() {
    for n in [0, 1, 2, 5, 7] {
        let trees = run(&format!("tree {n} --solver {STRATEGIES} --json")).json();
        let bench =
            format!("bench -n {n} --solver {STRATEGIES} --threads 1 --max-samples 1 --json");
        let cells = run(&bench).json()["cells"].clone();
        for (index, tree) in trees.as_array().unwrap().iter().enumerate() {
            let depths = tree["nodes_by_depth"].as_array().unwrap().iter();
            let nodes: u64 = depths.map(|it| it.as_u64().unwrap()).sum();
            assert_eq!(cells[index]["nodes"], nodes.to_string(), "{tree} at N = {n}");
        }
    }
}

#[test]
fn the_picture_marks_the_endings_and_what_symmetry_leaves_out() {
    const PALE: &str = "color=\"#C4CBD3\" d=";
    let folder = Folder::new();
    folder.run("tree 4 --solver bitboard,array --out plain.svg").exits(0);
    let plain = folder.read("plain.svg");
    assert!(plain.contains("array: nodes 17, solutions 2, dead ends 4") && !plain.contains(PALE));
    folder.run("tree 8 --solver mirror,symmetry --out less.svg").exits(0);
    assert_eq!(folder.read("less.svg").matches(PALE).count(), 2);
    roxmltree::Document::parse(&folder.read("less.svg")).unwrap();
}

#[test]
fn what_cannot_be_shown_is_refused_and_writes_nothing() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("9 --out t.svg", "too large to draw: the limit is 8"),
        ("8 --solver bitboard,color-split --out t.svg", "color-split has no search tree"),
        ("13 --solver permutations", "the limit is 12"),
        ("17", "from 0 to 16"),
        ("8 --out t.png", "must end in .svg"),
    ] {
        folder.run(&format!("tree {flags}")).fails(2).says(cause);
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}
