"""The JSON formats. To add one, write a `Record` in a module here and list it in `registry`."""
