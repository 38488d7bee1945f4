"""One module a kind of job, each with `run(work)`. A job may run twice, and does nothing if its work is done."""
