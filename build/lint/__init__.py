"""What `./dev lint` and `./dev format` run."""
