"""One thin module a command. Each defines `command`; the module's name is the command's."""
