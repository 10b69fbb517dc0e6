"""The pages that people read after grading: feedback and the class report."""
