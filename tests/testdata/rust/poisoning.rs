use std::sync::{Arc, Mutex};
use std::{panic, thread};

fn main() {
    panic::set_hook(Box::new(|_| {}));
    let log = Arc::new(Mutex::new(Vec::new()));
    for id in 0..4 {
        let shared = Arc::clone(&log);
        let worker = thread::spawn(move || {
            let mut entries = shared.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            entries.push(id);
            if id == 2 {
                panic!("worker {} gives up", id);
            }
            entries.len()
        });
        let outcome = worker.join().map_err(|payload| payload.downcast::<String>().unwrap());
        println!("{:?}, poisoned: {}, owners: {}", outcome, log.is_poisoned(), Arc::strong_count(&log));
    }
}
