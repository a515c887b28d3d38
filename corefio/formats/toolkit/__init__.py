"""What the authors of formats build on, here and in other packages."""
