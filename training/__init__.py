"""Fitting models. The modules are internal: the `phrasevec-train` command and its recipes are the interface."""
