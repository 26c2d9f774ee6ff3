UNCONVERTED += cli/commands/devices.c cli/commands/validate.c cli/views/device_files.c cli/views/devices.c cli/views/validate_text.c cli/html/validate.c
