use std::arch::asm;
use std::arch::x86_64::*;

fn main() {
    let mut sum = 0u64;
    for i in 0..10u64 {
        unsafe { asm!("lea {0}, [{0} + {1}*4 + 1]", inout(reg) sum, in(reg) i) };
    }
    let mut low = 0x1234u32;
    unsafe { asm!("roll $8, {0:e}", inout(reg) low, options(att_syntax)) };
    println!("{} {:x}", sum, low);

    let bytes = *b"a needle in hay!";
    let (spaces, products) = unsafe {
        let v = _mm_loadu_si128(bytes.as_ptr().cast());
        let spaces = _mm_movemask_epi8(_mm_cmpeq_epi8(v, _mm_set1_epi8(b' ' as i8)));
        let products: [i32; 4] = std::mem::transmute(_mm_madd_epi16(v, _mm_set1_epi16(-3)));
        (spaces, products)
    };
    println!("{:016b} {:?}", spaces, products);
}
