/* The functions that kernels call in the runtime: printf, assert, malloc and free. */
#include <stdio.h>

#include "dryrun/memory.h"

enum {
    LONGEST_STRING = 1 << 16,
    LONGEST_CONVERSION = 24
};

static void append_string(lf_text *out, const lf_device_call *call, uint64_t address)
{
    const uint8_t *byte;
    for (int i = 0; i < LONGEST_STRING && (byte = lf_bytes_of_caller(call, address + (uint64_t)i, 1)) && *byte; i++)
        lf_text_append(out, (const char *)byte, 1);
}

/* The arguments lie in a buffer, each aligned to its size. */
static uint64_t take_argument(const lf_device_call *call, uint64_t *place, uint64_t bytes)
{
    uint64_t value = 0;
    *place = (*place + bytes - 1) / bytes * bytes;
    const uint8_t *stored = lf_bytes_of_caller(call, *place, (int64_t)bytes);
    if (stored)
        memcpy(&value, stored, bytes);
    *place += bytes;
    return value;
}

/* The conversion is built here from flags, digits and one known letter, so it is safe to pass on. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static const char *convert(lf_text *out, const lf_device_call *call, const char *format, uint64_t *place)
{
    char conversion[3 * LONGEST_CONVERSION] = "%";
    size_t length = 1;
    for (; *format && strchr("-+ #.*0123456789", *format) && length < LONGEST_CONVERSION; format++)
        length += (size_t)(*format == '*'
                               ? sprintf(conversion + length, "%d", (int)take_argument(call, place, 4) % LONGEST_STRING)
                               : sprintf(conversion + length, "%c", *format));
    const size_t sizes = strspn(format, "hlzjt");
    const char letter = format[sizes];
    const bool wide = sizes > 0 && *format != 'h', integer = letter && strchr("diouxX", letter);
    sprintf(conversion + length, "%s%c", !integer ? "" : wide ? "ll" : sizes == 2 ? "hh" : sizes ? "h" : "", letter);
    lf_text text = {0};
    if (integer && wide) {
        lf_text_printf(out, conversion, (long long)take_argument(call, place, 8));
    } else if (integer || letter == 'c') {
        lf_text_printf(out, conversion, (int)take_argument(call, place, 4));
    } else if (letter && strchr("aAeEfFgG", letter)) {
        lf_text_printf(out, conversion, lf_double_from(take_argument(call, place, 8)));
    } else if (letter == 's') {
        append_string(&text, call, take_argument(call, place, 8));
        lf_text_printf(out, conversion, lf_text_string(&text));
    } else if (letter == 'p') {
        lf_text_printf(out, "%#llx", (unsigned long long)take_argument(call, place, 8));
    } else {
        lf_text_append(out, &letter, letter != '\0');
    }
    lf_text_free(&text);
    return format + sizes + (letter != '\0');
}
#pragma GCC diagnostic pop

static void print(const lf_device_call *call)
{
    lf_text format = {0}, out = {0};
    uint64_t place = call->arguments[1];
    append_string(&format, call, call->arguments[0]);
    for (const char *at = lf_text_string(&format); *at;) {
        const size_t plain = strcspn(at, "%");
        lf_text_append(&out, at, plain);
        at = at[plain] ? convert(&out, call, at + plain + 1, &place) : at + plain;
    }
    fwrite(lf_text_string(&out), 1, out.length, stdout);
    lf_text_free(&format);
    lf_text_free(&out);
}

static void report_assertion(const lf_device_call *call)
{
    lf_text out = {0};
    append_string(&out, call, call->arguments[1]);
    lf_text_printf(&out, ":%u: ", (unsigned)call->arguments[2]);
    append_string(&out, call, call->arguments[3]);
    lf_text_add(&out, ": Assertion `");
    append_string(&out, call, call->arguments[0]);
    fprintf(stderr, "%s` failed.\n", lf_text_string(&out));
    lf_text_free(&out);
}

bool lf_serve_device_call(const lf_allocations *all, const lf_device_call *call, uint64_t *result)
{
    lf_buffer_object *buffer;
    (void)all;
    if (lf_token_is(call->name, "vprintf")) {
        print(call);
    } else if (lf_token_is(call->name, "__assertfail")) {
        report_assertion(call);
    } else if (lf_token_is(call->name, "malloc")) {
        buffer = lf_new_buffer(LF_MEMORY_DEVICE, call->arguments[0], NULL);
        *result = buffer ? buffer->allocation.address : 0;
    } else if (lf_token_is(call->name, "free")) {
        buffer = lf_buffer_near(call->arguments[0]);
        if (buffer && !buffer->is_variable && buffer->allocation.address == call->arguments[0])
            lf_free_buffer(buffer);
    } else {
        return false;
    }
    return true;
}
