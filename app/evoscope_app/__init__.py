"""The platform around the library: its store, REST API, pages and command line."""
