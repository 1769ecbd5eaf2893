"""The command line. It loads Qt only for the window or a picture."""
