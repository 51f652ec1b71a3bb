//! One sort for the front ends' short lists.

/// A stable sort by a number.
///
/// The standard library's sorts are kilobytes of code for each type and key that they are used with, which every visitor
/// of a web page would download. This one only ever sorts pairs of numbers.
pub fn sort_by_number<T>(items: &mut [T], key: impl Fn(&T) -> u64) {
    items.sort_by_cached_key(key);
}
