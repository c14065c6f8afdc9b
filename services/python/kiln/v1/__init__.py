"""The messages of Kiln's API. protoc makes the other files here: `./dev format`."""
