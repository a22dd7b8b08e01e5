from annotations.lib import advice

SAID = "Run select_pivots with --hold-out N, or `serve --host 0.0.0.0`. See publish_hits --dry-run."


def test_a_page_names_its_own_buttons_and_leaves_a_quoted_command_whole():
    assert advice.for_page(SAID) == (
        "Use “Select pivots” with “hold out” N, or `serve --host 0.0.0.0`. See “New campaign”."
    )
    assert advice.for_page("Run publish_hits --lang hi --split heldout.") == (
        "Use “New campaign”, “language” hi, “split” heldout."
    )


def test_the_api_names_its_routes_and_fields():
    assert advice.for_api(SAID) == (
        "Use `/api/collections/ID/select/` with `hold_out` N, or `serve --host 0.0.0.0`. "
        "See `/api/collections/ID/plan/`."
    )
