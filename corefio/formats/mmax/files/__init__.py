"""The files of a project that both reading and writing touch, and how their paths, ids and text are spelled."""
