"""From a project to a document. `project` loads the files, and `inference` finds what their levels mean."""
