"""One submission in, one result out: on this machine or on a cluster, with no database."""
