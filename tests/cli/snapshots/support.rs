//! Comparing text with a snapshot.

use std::path::Path;

/// Asserts that `text` is what the file `name` in `tests/data/snapshots/` holds.
pub fn assert_snapshot(name: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/snapshots").join(name);
    expect_test::expect_file![path].assert_eq(text);
}
