"""The directory as data: the records of the API and the exports."""
