"""What `autograder.judge` is made of: checks that question a sandbox."""
