/* Bitwise CRCs, however written, give their standard check values; a loop that only looks like one is left alone. */
#include <stdint.h>
#include <stdio.h>

#define CRC(T, name, start, feed, step) \
    __attribute__((noinline)) T name(const unsigned char *p) { \
        T crc = start; \
        for (; *p; p++) { \
            crc ^= feed; \
            for (int k = 0; k < 8; k++) \
                step; \
        } \
        return crc; \
    }

CRC(uint32_t, by_choice, ~0u, *p, crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1)
CRC(uint32_t, by_mask, ~0u, *p, crc = crc >> 1 ^ (0xedb88320 & -(crc & 1)))
CRC(uint32_t, by_product, ~0u, *p, crc = crc >> 1 ^ (crc & 1) * 0x82f63b78)
CRC(uint64_t, wide, ~0ul, *p, crc = crc >> 1 ^ (0xc96c5795d7870f42 & ~((crc & 1) - 1)))
CRC(uint32_t, high_first, ~0u, (uint32_t)*p << 24, crc = crc << 1 ^ (crc >> 31 ? 0x04c11db7 : 0))
CRC(uint16_t, ccitt, 0xffff, *p << 8, if (crc & 0x8000) crc = crc << 1 ^ 0x1021; else crc <<= 1)
CRC(uint8_t, narrow, 0, *p, crc = crc & 0x80 ? crc << 1 ^ 7 : crc << 1)
CRC(uint32_t, inverted, 1, *p, crc = crc & 1 ? crc >> 1 : crc >> 1 ^ 0xedb88320)
CRC(uint32_t, adds, 1, *p, crc = crc & 1 ? (crc >> 1) + 0xedb88320 : crc >> 1)
CRC(uint32_t, two_taps, 1, *p, crc = crc & 3 ? crc >> 1 ^ 0xedb88320 : crc >> 1)

int main(void) {
    const unsigned char *text = (const unsigned char *)"123456789";
    printf("%x %x %x %lx\n", ~by_choice(text), ~by_mask(text), ~by_product(text), ~wide(text));
    printf("%x %x %x\n", high_first(text), ccitt(text), narrow(text));
    printf("%x %x %x\n", inverted(text), adds(text), two_taps(text));
}
