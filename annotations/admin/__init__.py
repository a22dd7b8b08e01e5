"""The researcher's pages. They read through reports and write through actions."""
