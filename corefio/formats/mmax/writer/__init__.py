"""From documents to a project. `rows` holds what each file says, and `shared_files` what all documents share."""
