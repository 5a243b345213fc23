macro_rules! show {
    ($($t:ty),*) => {$(
        for (x, y) in vec![(<$t>::MAX, 3), (<$t>::MIN, 1), (100, 7)] {
            print!("{:?} {:?} {:?} {} {} ", x.checked_add(y), x.overflowing_mul(y), x.cmp(&y), x.saturating_sub(y), x.saturating_mul(y));
            print!("{} {} {} {} ", x.wrapping_pow(5), x.rotate_left(y as u32), x.reverse_bits(), x.swap_bytes());
            println!("{} {} {} {}", x.leading_zeros(), x.trailing_ones(), x.count_ones(), x.rem_euclid(y));
        }
    )*};
}

fn main() {
    show!(i8, u16, i32, u64, i128, u128);
}
