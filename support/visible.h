/* Text from outside, made harmless to the terminal or CI log that shows it. */
#ifndef SUPPORT_VISIBLE_H
#define SUPPORT_VISIBLE_H

#include "support/text.h"

typedef struct lf_glyph {
    uint32_t code_point;
    size_t bytes;
    char escape[16]; /* such as \x1b or \u202e; empty when its own bytes will do */
} lf_glyph;

lf_glyph lf_glyph_at(const char *text);
/* How much of it is printable ASCII, as nearly all text is. */
size_t lf_plain_length(const char *text, size_t most);
/* With escapes for unsafe characters, and for bytes that are not UTF-8. */
void lf_append_visibly(lf_text *out, const char *text, size_t length);

#endif
