"""The REST API. It parses requests, calls actions and reports, and shows what they return."""
