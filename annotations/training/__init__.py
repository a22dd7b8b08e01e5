"""The papers' models: files in, files out. Call `extra.require` before importing torch."""
