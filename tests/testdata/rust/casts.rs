fn main() {
    let numbers = vec![0.0, -0.9, 1.5, -129.5, 255.9, 3e9, -3e9, 1e19, 2e38, 1e300, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    for x in numbers {
        println!("{:e}: {} {} {} {} {} {} {} {}", x, x as i8, x as u8, x as i32, x as u32, x as i64, x as u64, x as i128, x as f32 as u128);
    }
    for n in vec![u128::MAX, 1 << 100, (1 << 53) + 1] {
        println!("{:e} {:e} {:e}", n as f64, n as f32, n as i128 as f64);
    }
}
