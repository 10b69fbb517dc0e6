"""The levels of Landlock, by what each was the first to do."""

MOVES_ACROSS_FOLDERS = 2  # Linux 5.19
GUARDS_TRUNCATION = 3  # Linux 6.2
SCOPES_SIGNALS = 6  # Linux 6.12

CAP_VARIABLE = "AUTOGRADER_LANDLOCK_LEVEL"  # Set it to confine as an older kernel would.
