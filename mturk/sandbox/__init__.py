"""A small, strict MTurk on this machine, since Amazon's own sandbox closed with the service."""
