"""The planner of `--lean`: it reads what each segment is for, and unloads what need not be seen at launch."""
