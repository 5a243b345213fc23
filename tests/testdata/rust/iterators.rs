fn main() {
    let primes: Vec<u32> = (2..60).filter(|n| (2..*n).take_while(|d| d * d <= *n).all(|d| n % d != 0)).collect();
    let gaps: Vec<_> = primes.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let sums: Vec<u32> = primes.chunks(5).map(|chunk| chunk.iter().sum()).collect();
    println!("{:?}\n{:?}\n{:?}", primes, gaps, sums);
    let (even, odd): (Vec<u64>, Vec<u64>) = std::iter::successors(Some((1u64, 1u64)), |&(a, b)| Some((b, a.checked_add(b)?)))
        .map(|pair| pair.0)
        .step_by(7)
        .partition(|n| n % 2 == 0);
    println!("{:?} {:?}", even, odd.iter().rev().skip(2).max_by_key(|n| *n % 1000));
    let bytes: Vec<u8> = (0..1000u32).flat_map(|n| (n * n).to_le_bytes()).collect();
    let dot: u32 = bytes.iter().zip(bytes.iter().rev()).map(|(&a, &b)| a as u32 * (b ^ 1) as u32).sum();
    println!("{} {:?}", dot, bytes.iter().rposition(|&b| b == 0x90));
}
