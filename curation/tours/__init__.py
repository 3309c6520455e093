"""Curating tours: the screens, queues, audits and files."""
