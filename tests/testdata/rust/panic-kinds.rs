use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};

fn attempt(name: &str, work: impl FnOnce() -> i32) {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(n) => println!("{}: {}", name, n),
        Err(payload) => println!("{}: caught {:?}", name, payload.downcast_ref::<u64>()),
    }
}

fn main() {
    panic::set_hook(Box::new(|info| print!("line {}, ", info.location().unwrap().line())));
    let list = vec![4, 0, i32::MIN, -1];
    let cell = RefCell::new(1);
    attempt("fine", || list[0]);
    attempt("index", || list[list[0] as usize]);
    attempt("zero", || list[0] / list[1]);
    attempt("overflow", || list[2] / list[3]);
    attempt("unwrap", || *list.iter().find(|&&n| n == 9).unwrap());
    attempt("borrow", || cell.replace_with(|_| *cell.borrow()));
    attempt("payload", || panic::panic_any(42u64));
    attempt("again", || {
        let inner = panic::catch_unwind(|| panic::panic_any(7u64));
        panic::resume_unwind(inner.unwrap_err())
    });
    attempt("released", || *cell.borrow_mut());
}
