fn main() {
    let mut numbers = vec![2.5f64, -0.0, 0.3, -7.25, 1e10, 0.0];
    for &x in &numbers {
        let (sine, cosine) = x.sin_cos();
        println!("{:.6} {:.6} {:.6} {:.6} {:.4}", sine, cosine, x.abs().sqrt(), x.abs().ln_1p(), (x as f32).tanh());
        println!("{:.1} {:.1} {:.1} {:.3e} {:.3e} {:?}", x.round(), x.floor(), x.clamp(-1.0, 1.0), x.powi(3), x.mul_add(x, 1.0), x.classify());
        println!("{:.3} {:.3e} {:.1}", x.rem_euclid(2.0), x.abs().powf(0.7), x.max(f64::NAN).min(3.0));
    }
    numbers.sort_by(f64::total_cmp);
    println!("{:?} {:?}", numbers, "6.02e23".parse::<f32>());
}
