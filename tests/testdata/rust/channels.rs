use std::sync::mpsc;
use std::thread;

fn main() {
    let (sender, numbers) = mpsc::channel();
    let (forward, squares) = mpsc::sync_channel(4);
    for id in 0..3u64 {
        let sender = sender.clone();
        thread::spawn(move || (0..500).for_each(|n| sender.send(n * 3 + id).unwrap()));
    }
    drop(sender);
    let stage = thread::spawn(move || numbers.iter().map(|n| forward.send(n * n).unwrap()).count());
    let total: u64 = squares.iter().sum();
    println!("{} squares add up to {}", stage.join().unwrap(), total);
}
