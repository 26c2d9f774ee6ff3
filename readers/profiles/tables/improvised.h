/* The tables that people write, where no tool's habits settle what a title or a number means. */
#ifndef READERS_PROFILES_TABLES_IMPROVISED_H
#define READERS_PROFILES_TABLES_IMPROVISED_H

#include "readers/profiles/tables/layout.h"

/* Sets the entry's decimal mark from the rows that follow `header`, a line of the head. */
void lf_settle_decimal_mark(lf_entry *entry, const lf_layout *layout, const char *header);
/* Tells the user of a header's unknown titles, as lf_read_header leaves them. */
void lf_note_unknown_titles(lf_profile *profile, const lf_layout *layout, const lf_text *titles);

#endif
