UNCONVERTED += cli/commands/predict.c
