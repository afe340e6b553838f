/* Finds the nearest colour of a palette, of at most 256, for each pixel. Of two that are as near, the first wins. */
kernel void match_palette(global uchar *nearest, global const uchar4 *pixels, uint n, constant uchar4 *palette,
                          int colours)
{
    const size_t i = get_global_id(0);
    if (i >= n)
        return;
    const int red = pixels[i].x, green = pixels[i].y, blue = pixels[i].z;

    /* The distance and the index share one number, so that a minimum keeps both. */
    int best = INT_MAX;
    for (int k = 0; k < colours; k++) {
        const int r = red - palette[k].x, g = green - palette[k].y, b = blue - palette[k].z;
        best = min(best, (r * r + g * g + b * b) << 8 | k);
    }
    nearest[i] = best & 0xFF;
}
