import pytest

from annotations.lib.licences import HUB, hub_id


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("CC BY-NC-SA 4.0", "cc-by-nc-sa-4.0"),
        ("Creative Commons Attribution-ShareAlike 4.0 International", "cc-by-sa-4.0"),
        ("https://creativecommons.org/licenses/by/4.0/", "cc-by-4.0"),
        ("CC0", "cc0-1.0"),
        ("Apache License, Version 2.0", "apache-2.0"),
        ("GPLv3", "gpl-3.0"),
        ("CC BY", "other"),  # It would be a guess to give it a version.
        ("Research use only", "other"),
        ("", "unknown"),
    ],
)
def test_a_licence_gets_a_name_that_the_hub_accepts(written, name):
    assert hub_id(written) == name


def test_the_hubs_own_names_stay():
    assert [*map(hub_id, HUB.split())] == HUB.split()
