"""The editor: a local web server, and the page in static/ that talks to it."""
