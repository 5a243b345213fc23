use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};

const SIDE: usize = 24;

fn neighbours(at: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (at / SIDE, at % SIDE);
    [(row.wrapping_sub(1), column), (row + 1, column), (row, column.wrapping_sub(1)), (row, column + 1)]
        .into_iter()
        .filter(|&(r, c)| r < SIDE && c < SIDE)
        .map(|(r, c)| r * SIDE + c)
}

fn main() {
    let cost: Vec<u32> = (0..SIDE * SIDE).map(|i| (i * i * 31 % 97 % 9 + 1) as u32).collect();
    let mut best = vec![None; cost.len()];
    let mut heap = BinaryHeap::from(vec![Reverse((0, 0))]);
    while let Some(Reverse((distance, at))) = heap.pop() {
        if best[at].is_none() {
            best[at] = Some(distance);
            heap.extend(neighbours(at).map(|next| Reverse((distance + cost[next], next))));
        }
    }
    let mut cheap = BTreeSet::from([0]);
    let mut queue = VecDeque::from(vec![0]);
    while let Some(at) = queue.pop_front() {
        queue.extend(neighbours(at).filter(|&next| cost[next] < 8 && cheap.insert(next)));
    }
    cheap.retain(|at| at % 3 != 0);
    println!("{:?} {} {:?}", best.last(), cheap.len(), cheap.range(100..120).collect::<Vec<_>>());
}
