"""`autograder check`: a student's trial run. It works on any system, so it uses no sandbox."""
