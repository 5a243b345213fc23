/* More vectors than registers: ChaCha20's keystream (RFC 8439), eight blocks at a time with AVX2. */
#include <immintrin.h>
#include "common.h"

#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256i rotate(__m256i x, int by) { return _mm256_or_si256(_mm256_slli_epi32(x, by), _mm256_srli_epi32(x, 32 - by)); }

AVX2 static inline void mix(__m256i *sum, __m256i addend, __m256i *mixed, int by) {
    *sum = _mm256_add_epi32(*sum, addend);
    *mixed = rotate(_mm256_xor_si256(*mixed, *sum), by);
}

AVX2 __attribute__((always_inline)) static inline void quarter_round(__m256i *x, int a, int b, int c, int d) {
    mix(&x[a], x[b], &x[d], 16);
    mix(&x[c], x[d], &x[b], 12);
    mix(&x[a], x[b], &x[d], 8);
    mix(&x[c], x[d], &x[b], 7);
}

/* The words of the eight blocks stay interleaved. */
AVX2 __attribute__((noinline)) static void encrypt(const uint32_t state[16], unsigned char data[512]) {
    __m256i start[16], x[16];
    for (int i = 0; i < 16; i++)
        start[i] = _mm256_set1_epi32(state[i]);
    start[12] = _mm256_add_epi32(start[12], _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    memcpy(x, start, sizeof x);
    for (int round = 0; round < 10; round++) {
        quarter_round(x, 0, 4, 8, 12);
        quarter_round(x, 1, 5, 9, 13);
        quarter_round(x, 2, 6, 10, 14);
        quarter_round(x, 3, 7, 11, 15);
        quarter_round(x, 0, 5, 10, 15);
        quarter_round(x, 1, 6, 11, 12);
        quarter_round(x, 2, 7, 8, 13);
        quarter_round(x, 3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++) {
        __m256i *p = (__m256i *)data + i;
        _mm256_storeu_si256(p, _mm256_xor_si256(_mm256_loadu_si256(p), _mm256_add_epi32(x[i], start[i])));
    }
}

int main(void) {
    unsigned char *data = make_image(256, 256, 1);
    uint32_t state[16];
    for (int i = 0; i < 16; i++)
        state[i] = random_u32();
    for (int round = 0; round < 1500000; round++) {
        encrypt(state, data + round % 128 * 512);
        state[12] += 8;
    }
    printf("%llx\n", (unsigned long long)checksum(0, data, 256 * 256));
    return 0;
}
