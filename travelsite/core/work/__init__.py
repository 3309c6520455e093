"""Background work: leases, jobs, queues and the processes that run them."""
