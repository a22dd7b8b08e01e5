"""This product and its peers, behind one interface. `inside` runs in their interpreters."""
