"""The project file. Each format is written out by name, so that renaming a field of a class changes no file."""
