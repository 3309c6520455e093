"""Fit the models that ship in knowledge/models, from a folder of labelled sites."""
