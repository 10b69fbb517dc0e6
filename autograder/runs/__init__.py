"""Grading a class, from the course's folders into its gradebook."""
