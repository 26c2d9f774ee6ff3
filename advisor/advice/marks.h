/*
 * model/ and readers/ name no flags. Where their text means an input or a command, it has a mark, which is spelt here:
 *
 *     {setting:regs}      --regs
 *     {command:inspect}   `launchfit inspect`
 *     {help:audit}        `launchfit audit --help`
 */
#ifndef ADVISOR_ADVICE_MARKS_H
#define ADVISOR_ADVICE_MARKS_H

#include "launchfit/occupancy.h"
#include "support/arena.h"

/* Text without a mark is returned as it is, as is NULL. */
const char *lf_spell_marks(lf_arena *arena, const char *text);
/* Spells those in the message of a call that failed, and passes its status on. */
lf_status lf_spell_error(lf_status status, lf_error *error);
/* The violation's fix, with the flag that tries it out. */
const char *lf_spell_fix(lf_arena *arena, const lf_violation *violation);

#endif
