/* launchfit devices */
#ifndef COMMANDS_DEVICES_H
#define COMMANDS_DEVICES_H

#include "commands/command.h"
#include "devices/describe.h"

typedef enum lf_devices_action {
    LF_DEVICES_LIST,
    LF_DEVICES_SHOW,
    LF_DEVICES_IMPORT,
    LF_DEVICES_PROBE,
    LF_DEVICES_DIFF
} lf_devices_action;

typedef struct lf_key_difference {
    const lf_property *first, *second;
} lf_key_difference;

typedef struct lf_devices_report {
    bool all;

    lf_devices_action action;
    lf_list devices;     /* of lf_device */
    lf_list differences; /* of lf_key_difference */
    bool as_files;       /* in the format that was asked for, the answer is a device file for each */
} lf_devices_report;

#endif
