use shadewright_ir::{Id, Table};

#[test]
fn clearing_forgets_any_number_of_writes() {
    let mut table = Table::<usize>::default();
    // Few writes are undone one by one, and many all at once. The table also grows between them.
    for (count, step) in [(3, 400), (900, 1), (2, 7), (31, 40), (1, 9000), (40, 3), (300, 30), (0, 1)] {
        (1..=count).for_each(|number| *table.entry(Id::from_index(number * step)) += number);
        let expected =
            |index: usize| if index.is_multiple_of(step) && index / step <= count { index / step } else { 0 };
        assert!((0..10_000).all(|index| table.get(Id::from_index(index)) == expected(index)), "{count} writes");
        table.clear();
    }
}
