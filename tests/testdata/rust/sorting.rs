use std::panic::{self, AssertUnwindSafe};

fn main() {
    let mut state = 0x9E37_79B9_7F4A_7C15u64;
    let mut next = move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    };
    let mut numbers: Vec<u16> = (0..3000).map(|_| next() as u16 % 2000).collect();
    let mut names: Vec<String> = numbers.iter().take(200).map(u16::to_string).collect();
    numbers.sort_unstable();
    numbers.dedup();
    println!("{} {:?} {:?}", numbers.len(), &numbers[..6], numbers.binary_search(&1000));

    // A sort that is left by a panic must lose no element, and repeat none.
    panic::set_hook(Box::new(|_| {}));
    let (mut expected, mut comparisons) = (names.clone(), 0);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        names.sort_by(|a, b| {
            comparisons += 1;
            assert!(comparisons < 500);
            a.cmp(b)
        })
    }));
    names.sort();
    expected.sort();
    println!("{} {} {:?}", outcome.is_err(), names == expected, &names[..4]);
}
