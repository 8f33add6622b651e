//! Grouping that keeps the order of the input, so that tables list things as they were measured.

use std::hash::Hash;

use indexmap::IndexMap;

/// The values of each key, with the keys in the order in which they first come.
pub(super) fn grouped<K: Eq + Hash, V>(
    pairs: impl IntoIterator<Item = (K, V)>,
) -> IndexMap<K, Vec<V>> {
    let mut groups = IndexMap::<K, Vec<V>>::new();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
}
