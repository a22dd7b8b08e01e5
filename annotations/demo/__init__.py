"""The whole job on sample data, through the same commands and pages that people use."""
