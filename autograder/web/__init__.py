"""`autograder serve`: pages for marking, which only show and relay what the gradebook decides."""
