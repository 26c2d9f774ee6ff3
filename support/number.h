/* Numbers as people write them. Each parser takes the whole string, refuses negatives, and ignores the locale. */
#ifndef SUPPORT_NUMBER_H
#define SUPPORT_NUMBER_H

#include "launchfit/base.h"

/* 2.5, 1e-3 */
bool lf_parse_real(const char *text, double *value);
/* 1000000, 1_000_000, 1e6, 2^20, 1<<20, 48*1024, 0xe810, 256u */
bool lf_parse_count(const char *text, int64_t *value);
/* 49152, 48K, 48KiB, 48 KB, 1.5M. K is always 1024, as in every GPU manual. */
bool lf_parse_size(const char *text, int64_t *value);
/* 50% or 50, but not a bare 0.5, which could mean half or 0.5%. */
bool lf_parse_percent(const char *text, double *percent);
/* As lf_read_shape, without the cause. */
bool lf_parse_shape(const char *text, lf_dim3 *shape);
/* 1 for true, yes, 1 or 1.0, and 0 for their opposites, in any case. */
bool lf_parse_switch(const char *text, int64_t *value);

/*
 * These two are in typed.c. They refuse what could mean two things, with an error that starts with `name` and has both.
 * A count is as for lf_parse_count, or with `size` as for lf_parse_size.
 */
lf_status lf_read_count(const char *name, const char *text, bool size, int64_t *value, lf_error *error);
/* 256, 32x8, 32,8,1, (32, 8) or dim3(32, 8). Missing extents are 1. With `positive`, 0x100 is 256 and not 0 by 100. */
lf_status lf_read_shape(const char *name, const char *text, bool positive, lf_dim3 *shape, lf_error *error);
/* Whether it starts as 65,536 does, with this mark after one to three digits and then after every three. What follows,
 * or NULL. */
const char *lf_scan_grouped(const char *text, char mark);

/* Reads a number at the start of `text`, and returns what follows it, or NULL. */
const char *lf_scan_real(const char *text, double *value);
const char *lf_scan_digits(const char *text, int64_t *value);
/* Without `hexadecimal`, 0x8 ends after its 0. */
const char *lf_scan_count(const char *text, bool hexadecimal, int64_t *value);

#endif
