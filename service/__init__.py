"""The HTTP service and the `phrasevec` command. The modules are internal: the library is `phrasevec`."""
