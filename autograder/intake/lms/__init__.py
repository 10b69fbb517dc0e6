"""From what a learning management system hands out to submission folders and deadlines."""
