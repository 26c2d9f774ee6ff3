/* Reading a build in a test. */
#ifndef TESTS_SUPPORT_BUILDS_H
#define TESTS_SUPPORT_BUILDS_H

#include "advisor/builds/inspection.h"
#include "model/targets.h"
#include "readers/builds/build.h"
#include "tests/support/binaries.h"

/* With a `device`, only its code is read. */
static inline const lf_inspection *inspect_path(const char *path, const char *device)
{
    const lf_device *found = device ? test_device(device) : NULL;
    lf_inspect_options options = LF_INSPECT_OPTIONS_INIT;
    options.devices = &found;
    options.device_count = found != NULL;
    const lf_inspection *inspection = NULL;
    REQUIRE_OK(lf_inspect(&path, 1, &options, &inspection, &test_error));
    test_keep(inspection);
    return inspection;
}

static inline const lf_inspection *inspect_blob(blob file, const char *device)
{
    return inspect_path(test_binary_file("input", file.data, file.size), device);
}

/* The message with which the file is refused. */
static inline const char *refusal_of(blob file)
{
    const char *path = test_binary_file("input", file.data, file.size);
    const lf_inspection *inspection = NULL;
    CHECK_INT(lf_inspect(&path, 1, NULL, &inspection, &test_error), LF_ERROR_INPUT);
    lf_free(inspection);
    return test_error.message;
}

#endif
