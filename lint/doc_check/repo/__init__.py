"""The project on disk and in git. Every read and write goes through here, and only this package runs git."""
