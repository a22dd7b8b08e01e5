"""Studies: stored plans, whose stages own campaigns."""
