#include <stdio.h>

static int clamp(int x, int low, int high) {
	return x < low ? low : x > high ? high : x;
}

/* Counts the pixels of each brightness. */
int histogram(const short *pixels, int width, int height, int *bins) {
	int clipped = 0;
	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x++) {
			int level = pixels[y * width + x];
			if (level > 255)
				clipped++;
			bins[clamp(level, 0, 255)]++;
		}
	printf("<script>%d clipped</script>\n", clipped);
	return clipped;
}
