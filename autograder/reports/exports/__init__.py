"""Marks on their way out of the course: as a table, or in the sheet that an LMS expects."""
