/* Sentences that differ only in their figures, so that a table can have the words once and the figures in columns. */
#ifndef CLI_HTML_SENTENCES_H
#define CLI_HTML_SENTENCES_H

#include "support/arena.h"

/* There is one more of `words` than of `figures`, and they alternate. A figure has its unit: "2.5 us", "32x8". */
typedef struct split_sentence {
    lf_list words, figures;
} split_sentence;

split_sentence split_figures(lf_arena *arena, const char *text);
bool have_same_words(const split_sentence *a, const split_sentence *b);

#endif
