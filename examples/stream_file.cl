/* Counts the words that start in a chunk of text. `text` begins `before` characters ahead of the chunk. */
bool is_space(uchar c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

kernel void count_words(global uint *words, global const uchar *text, uint count, uint before, uint span)
{
    const size_t start = before + get_global_id(0) * span;
    uint found = 0;
    for (size_t i = start; i < start + span && i < before + count; i++)
        found += !is_space(text[i]) && (i == 0 || is_space(text[i - 1]));
    if (found)
        atomic_add(words, found);
}
