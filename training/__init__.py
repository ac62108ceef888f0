"""The recipe of the shipped model. See training/README.md."""
