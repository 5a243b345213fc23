/* Intrinsics behind target attributes: CRC-32C in three streams, and Adler-32 with AVX2. */
#include <immintrin.h>
#include "common.h"

__attribute__((target("sse4.2"))) static uint32_t three_crcs(uint32_t seed, const unsigned char *data, size_t size) {
    uint64_t crc[3] = {seed, 1, 2}, word;
    size_t third = size / 24 * 8;
    for (size_t i = 0; i < third; i += 8)
        for (int stream = 0; stream < 3; stream++) {
            memcpy(&word, data + stream * third + i, 8);
            crc[stream] = _mm_crc32_u64(crc[stream], word);
        }
    for (size_t i = 3 * third; i < size; i++)
        crc[2] = _mm_crc32_u8(crc[2], data[i]);
    return _mm_crc32_u32(_mm_crc32_u32(crc[0], crc[1]), crc[2]);
}

__attribute__((target("avx2"))) static uint32_t total(__m256i x) {
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1));
    half = _mm_add_epi32(half, _mm_shuffle_epi32(half, _MM_SHUFFLE(1, 0, 3, 2)));
    return (uint32_t)_mm_cvtsi128_si32(half) + (uint32_t)_mm_extract_epi32(half, 1);
}

/* The size is at most 5,552, so that no sum overflows. */
__attribute__((target("avx2"))) static uint32_t adler(const unsigned char *data, size_t size) {
    const __m256i weights = _mm256_set_epi8(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
                                            17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32);
    const __m256i zero = _mm256_setzero_si256();
    __m256i sums = _mm256_setr_epi32(1, 0, 0, 0, 0, 0, 0, 0), earlier = zero, weighted = zero;
    size_t i = 0;
    for (; i + 32 <= size; i += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(data + i));
        earlier = _mm256_add_epi32(earlier, sums);
        sums = _mm256_add_epi32(sums, _mm256_sad_epu8(bytes, zero));
        weighted = _mm256_add_epi32(weighted, _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, weights), _mm256_set1_epi16(1)));
    }
    uint32_t low = total(sums), high = total(_mm256_add_epi32(weighted, _mm256_slli_epi32(earlier, 5)));
    for (; i < size; i++) {
        low += data[i];
        high += low;
    }
    return high % 65521 << 16 | low % 65521;
}

int main(void) {
    unsigned char *data = make_image(256, 256, 1);
    uint32_t sum = 0;
    for (int round = 0; round < 1000000; round++) {
        size_t size = random_u32() % 5552;
        sum = three_crcs(sum, data + round % 1000, size) + adler(data + round % 999, size);
    }
    printf("%x\n", sum);
    return 0;
}
