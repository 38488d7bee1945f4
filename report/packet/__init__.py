"""A blind packet for a second reader: a page and a sheet go out, and a filled sheet comes back."""
