/* The exact bytes of the JSON that we write, which users store and compare. */
#include "support/json_writer.h"

#include "tests/support/testing.h"

static void layout_and_escapes(void)
{
    lf_text out = {0};
    lf_json json = lf_json_begin(&out);
    lf_json_array(&json, "list");
    lf_json_real(&json, NULL, 0.1);
    lf_json_integer(&json, NULL, LF_UNKNOWN);
    lf_json_object(&json, NULL);
    lf_json_end_object(&json);
    lf_json_end_array(&json);
    lf_json_strings(&json, "none", NULL, 0);
    lf_json_string(&json, "a\"b", "/\\\n\x1b\x7f\xc3\xa9\xe2\x80\xa8\xff");
    lf_json_end(&json);
    CHECK_TEXT(lf_text_string(&out), "{\n  \"schema\": 1,\n  \"list\": [\n    0.1,\n    null,\n    {\n\n    }\n  ],\n"
                                     "  \"none\": [],\n"
                                     "  \"a\\\"b\": \"/\\\\\\n\\u001B\\u007f\xc3\xa9\\u2028\xef\xbf\xbd\"\n}\n");
    lf_text_free(&out);
}

TEST_SUITE(json_writer, TEST(layout_and_escapes))
