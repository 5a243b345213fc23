use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Barrier, Condvar, Mutex, RwLock};
use std::thread;

static TOTAL: AtomicU64 = AtomicU64::new(0);
static GREATEST: AtomicU64 = AtomicU64::new(0);

thread_local!(static SEEN: RefCell<Vec<u64>> = RefCell::new(Vec::new()));

fn main() {
    let (barrier, order) = (Barrier::new(4), RwLock::new(Vec::new()));
    let (turn, changed) = (Mutex::new(3), Condvar::new());
    thread::scope(|scope| {
        for id in 0..4u64 {
            let (barrier, order, turn, changed) = (&barrier, &order, &turn, &changed);
            scope.spawn(move || {
                barrier.wait();
                for n in 0..1000 * (id + 1) {
                    TOTAL.fetch_add(n, Ordering::Relaxed);
                    GREATEST.fetch_max(n, Ordering::AcqRel);
                    SEEN.with(|seen| seen.borrow_mut().push(n));
                }
                let mut now = changed.wait_while(turn.lock().unwrap(), |now| *now != id).unwrap();
                order.write().unwrap().push((id, SEEN.with(|seen| seen.borrow().len())));
                *now = now.wrapping_sub(1);
                changed.notify_all();
            });
        }
    });
    println!("{:?} {:?} {:?}", TOTAL, GREATEST, order.read().unwrap());
}
