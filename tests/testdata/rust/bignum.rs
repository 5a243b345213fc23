use std::fmt;
use std::ops::MulAssign;

const BASE: u128 = 10_000_000_000_000_000_000;

struct Big(Vec<u64>);

impl MulAssign<u64> for Big {
    fn mul_assign(&mut self, factor: u64) {
        let mut carry = 0u128;
        for limb in &mut self.0 {
            let product = *limb as u128 * factor as u128 + carry;
            *limb = (product % BASE) as u64;
            carry = product / BASE;
        }
        if carry > 0 {
            self.0.push(carry as u64);
        }
    }
}

impl fmt::Display for Big {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (top, rest) = self.0.split_last().unwrap();
        write!(f, "{}", top)?;
        rest.iter().rev().try_for_each(|limb| write!(f, "{:019}", limb))
    }
}

fn main() {
    let mut n = Big(vec![1]);
    for i in 1..=60 {
        n *= i;
    }
    println!("60! = {}", n);
}
