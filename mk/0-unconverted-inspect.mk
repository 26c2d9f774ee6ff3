UNCONVERTED += cli/commands/inspect.c cli/commands/diff.c cli/views/build_diff_data.c cli/views/build_diff_sarif.c cli/views/build_diff_text.c cli/views/inspect_csv.c cli/views/inspect_text.c
