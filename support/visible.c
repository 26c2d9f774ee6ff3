#include "support/visible.h"

#include <inttypes.h>
#include <stdio.h>

lf_glyph lf_glyph_at(const char *text)
{
    lf_glyph g = {0};
    g.bytes = lf_utf8_decode(text, &g.code_point);
    if (g.bytes == 0 || (g.bytes == 1 && lf_is_unsafe_character(g.code_point))) {
        g.bytes = 1;
        snprintf(g.escape, sizeof g.escape, "\\x%02x", (unsigned char)*text);
    } else if (lf_is_unsafe_character(g.code_point)) {
        snprintf(g.escape, sizeof g.escape, "\\u%04" PRIx32, g.code_point);
    }
    return g;
}

size_t lf_plain_length(const char *text, size_t most)
{
    size_t length = 0;
    while (length < most && text[length] >= ' ' && text[length] <= '~')
        length++;
    return length;
}

void lf_append_visibly(lf_text *out, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        const size_t plain = lf_plain_length(text, (size_t)(end - text));
        lf_text_append(out, text, plain);
        text += plain;
        if (text < end) {
            const lf_glyph g = lf_glyph_at(text);
            if (g.escape[0])
                lf_text_add(out, g.escape);
            else
                lf_text_append(out, text, g.bytes);
            text += g.bytes;
        }
    }
}
