use std::panic;

struct Loud(&'static str);

impl Drop for Loud {
    fn drop(&mut self) {
        println!("drop {} (panicking: {})", self.0, std::thread::panicking());
    }
}

fn descend(depth: u32, fails: bool) -> Vec<Loud> {
    let _frame = Loud(["leaf", "middle", "top"][depth as usize]);
    let moved = Loud("moved");
    if depth > 0 {
        let mut list = descend(depth - 1, fails);
        list.push(moved);
        return list;
    }
    assert!(!fails, "at the bottom");
    vec![moved]
}

fn main() {
    panic::set_hook(Box::new(|_| println!("hook")));
    for fails in [false, true] {
        println!("{:?}", panic::catch_unwind(|| descend(2, fails).len()).ok());
    }
}
