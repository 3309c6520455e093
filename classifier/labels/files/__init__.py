"""Labels to and from files."""

from classifier.labels.files.entries import LabelEntry, LabelFile
from classifier.labels.files.export import label_rows, write_csv
from classifier.labels.files.merge import Merge

__all__ = ["LabelEntry", "LabelFile", "Merge", "label_rows", "write_csv"]
