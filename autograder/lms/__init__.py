"""Canvas, Moodle and plain folders: work and deadlines in, marks out."""
