"""Pictures and clips: fetching, reading and shrinking them. Importing a module here loads its
codecs, so import it where it is used."""
