use std::fmt::{self, Write};

#[derive(Debug, Default)]
struct Order {
    name: String,
    sizes: Vec<(u8, Option<f32>)>,
    urgent: bool,
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}{} x{}", self.name, if self.urgent { "!" } else { "" }, self.sizes.len()))
    }
}

fn main() {
    let order = Order { name: "crème\t".into(), sizes: vec![(1, None), (200, Some(0.25))], ..Default::default() };
    println!("[{:*^20}] [{:>width$.4}]\n{:#?}", order, order, order, width = 8);
    let mut table = String::new();
    for n in [-128i16, 0, 255] {
        writeln!(table, "{0:+06} {0:#06x} {0:#b} {1:10.3e} {1:<8.2}|", n, n as f64 / 7.0).unwrap();
    }
    print!("{}{} {}\n", table, i128::MIN, u128::MAX);
}
