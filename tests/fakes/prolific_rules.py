"""What Prolific's API reference allows in a study and in a verdict."""

import math

MINIMUM = {"USD": 800, "GBP": 600}  # an hour
LANGUAGES = """Bengali English Hindi Tamil Farsi Dari Laotian Tagalog-Filipino Norwegian Gaelic Twi
Hakka Chinese Mandarin Cantonese Portuguese Serbian Malay Malayalam Other"""
COUNTRIES = """United Kingdom|United States|India|Bangladesh|Turkey|Czech Republic|Korea|Niger|\
Nigeria|Korea, Democratic People's Republic of|Tanzania, United Republic of|Cote d'Ivoire|Congo|\
Congo, the Democratic Republic of the"""
FILTERS = {
    name: {str(number): label for number, label in enumerate(labels)}
    for name, labels in [
        ("fluent-languages", LANGUAGES.split()),
        ("current-country-of-residence", COUNTRIES.split("|")),
    ]
}
REQUIRED = {
    "name": str,
    "description": str,
    "external_study_url": str,
    "prolific_id_option": str,
    "total_available_places": int,
    "estimated_completion_time": int,
    "reward": int,
    "completion_codes": list,
}
OPTIONAL = {
    "internal_name": str,
    "project": str,
    "filters": list,
    "maximum_allowed_time": int,
    "submissions_config": dict,
}
READ_ONLY = ("id", "status", "is_underpaying", "average_reward_per_hour")
CATEGORIES = """TOO_QUICKLY TOO_SLOWLY FAILED_INSTRUCTIONS INCOMP_LONGITUDINAL FAILED_CHECK
LOW_EFFORT MALINGERING NO_CODE BAD_CODE NO_DATA UNSUPP_DEVICE OTHER"""
SCREEN_OUT = "FIXED_SCREEN_OUT_PAYMENT"
BLOCKLIST = "participant_group_blocklist"
CODE_TYPES = {"COMPLETED", "FAILED_ATTENTION_CHECK", "NO_CONSENT", "OTHER", "FIXED_SCREENOUT"}
CODE_ACTIONS = {"MANUALLY_REVIEW", "AUTOMATICALLY_APPROVE", "REQUEST_RETURN", SCREEN_OUT}


class Refusal(Exception):
    pass


def require(condition, detail, status=400):
    if not condition:
        raise Refusal(status, detail)


def screen_out(study):
    """The code that pays a screen-out, and its action."""
    for code in study["completion_codes"]:
        for action in code["actions"]:
            if action["action"] == SCREEN_OUT:
                return code["code"], action
    return None, None


def check_study(study, currency, screens_out):
    types, given = REQUIRED | OPTIONAL, study.keys() - READ_ONLY
    require(REQUIRED.keys() <= given <= types.keys(), f"Bad fields: {sorted(given)}")
    for name in given:
        value = study[name]
        require(type(value) is types[name] and (value or name == "filters"), f"Bad {name}.")
    minutes = study["estimated_completion_time"]
    require(study["prolific_id_option"] == "url_parameters", "Bad prolific_id_option.")
    require(study["reward"] * 60 >= MINIMUM[currency] * minutes, "Reward is too low.")
    least = 2 + 2 * minutes + 2 * math.sqrt(minutes)
    require(least <= study.get("maximum_allowed_time", least) < 24 * 60, "Bad allowed time.")
    turns = study.get("submissions_config", {}).get("max_submissions_per_participant", 1)
    require(turns == -1 or turns >= 1, "Bad max_submissions_per_participant.")
    codes = study["completion_codes"]
    require(len({code["code"] for code in codes}) == len(codes), "Codes must differ.")
    for code in codes:
        require(code["code"] and code["code_type"] in CODE_TYPES, "Bad code.")
        require({each["action"] for each in code["actions"]} <= CODE_ACTIONS, "Bad action.")
    if action := screen_out(study)[1]:
        require(screens_out, "This workspace has no custom screening.")
        require(0 < action["fixed_screen_out_reward"] < study["reward"], "Bad screen-out reward.")
        require(action["slots"] >= 1, "Bad slots.")
    for rule in study.get("filters", []):
        if rule["filter_id"] == "approval_rate":
            require(set(rule["selected_range"]) == {"lower", "upper"}, "Bad range.")
        elif rule["filter_id"] != BLOCKLIST:
            choices = FILTERS.get(rule["filter_id"], {})
            require(set(rule["selected_values"]) <= set(choices), "Bad filter.")


def blocklists(study):
    rules = (rule for rule in study.get("filters", []) if rule["filter_id"] == BLOCKLIST)
    return [key for rule in rules for key in rule["selected_values"]]


def check_rejection(body):
    require(len(body["message"]) >= 100, "Say why.")
    require(body["rejection_category"] in CATEGORIES.split(), "Bad category.")
