"""What `crowd --help` prints. It imports nothing, so that it is quick and needs no settings."""

STAGES = {
    "Start": {
        "demo": "try a whole study on sample data",
        "serve": "run the workers' pages, the dashboard and the API",
        "study": "create, show and advance a whole study",
        "status": "show each campaign's progress, spend and problems",
    },
    "Choose pivots, the GIFs or images that workers describe": {
        "import_pivots": "bring in pivots and their descriptions",
        "select_pivots": "select the best, and hold out others for test sets",
        "export_pivots": "write the ranking",
        "exclude_pivot": "leave out an unsuitable pivot",
        "fetch_media": "download and shrink the selected pivots",
        "extract_frames": "make an image pivot from a frame of each GIF",
    },
    "Prepare a language": {
        "translate_pages": "translate the workers' pages",
        "check_sentences": "try its sentence rules on a file",
    },
    "Collect": {
        "publish_hits": "publish tasks, and print the workers' link",
        "invite_workers": "make a personal link for each name, and cards to print",
        "record_instructions": "speak the instructions and consent, for non-readers",
        "change_campaign": "pause or resume a campaign, or change its budget",
        "close_hits": "close a campaign for good",
        "free_tasks": "offer the offline tasks on a lost phone to others",
        "sync_hits": "catch up with deadlines and marketplaces now",
        "import_sentences": "bring in earlier sentences, or a model's captions",
        "undo_import": "take out an import that nothing depends on",
        "import_batch": "bring in a results file from MTurk's website",
    },
    "Review": {
        "review_work": "list answers, or approve, reject or exclude them",
        "block_worker": "give a worker no more tasks",
        "withdraw_worker": "record that a worker stops taking part",
        "ignore_signals": "choose which signals hold work for review",
        "import_controls": "bring in perfect translations that check raters",
        "review_controls": "see how raters fare on each control, or retire one",
        "sample_translations": "draw translations to check by hand",
    },
    "Pay": {
        "set_payee": "say how a worker is paid",
        "confirm_workers": "agree to pay workers who came by an open link",
        "export_payouts": "put what is owed on a sheet",
        "mark_paid": "record that you have paid a sheet",
        "pay_bonus": "give a bonus, or lift everyone to an hourly rate",
        "resend_bonus": "send a marketplace's lost bonus again",
        "settle_submission": "pay or reject a submission that has no answers",
    },
    "Get the results": {
        "estimate_pairs": "see how many good pairs each cut-off keeps",
        "export_corpus": "write the sentence pairs, or a release",
        "export_recordings": "write spoken descriptions, with their transcripts",
        "delete_corpus": "delete a frozen corpus or a baseline",
        "export_consents": "write who agreed to which text, and when",
        "export_profiles": "write what workers have said about themselves",
        "rebuild_release": "check a release against its manifest",
        "sample_size": "work out how many items a comparison needs",
        "import_corpus": "bring in a baseline to rate beside your pairs",
        "import_ratings": "bring in ratings gathered elsewhere",
        "report": "give statistics, with intervals and tests",
        "export_ratings": "write every counted judgement",
    },
    "Use the dictionary that a collection teaches": {
        "export_dictionary": "write its words and their meanings",
        "export_glosses": "write each sentence with the meaning of each word",
        "import_dictionary": "bring in a word list, or a corrected export",
        "correct_word": "give one word its meaning, or mark it unknown",
    },
    "Train models": {
        "evaluate_mt": "fine-tune a translation model on a corpus, and score it",
        "train_captioner": "train a captioning model",
        "generate_captions": "caption pivots with a trained model",
        "score_captions": "score captions against references",
    },
    "Look after the installation": {
        "backup": "write everything to one zip",
        "restore": "fill an empty installation from a backup",
        "check_data": "check that places, money, answers and media add up",
        "set_role": "give an account its role, or limit a reviewer's languages",
        "api_token": "make, list or revoke API tokens",
        "share_files": "give every machine of a cluster your language files",
        "run_background": "run background work; serve starts this itself",
        "mturk_sandbox": "run a local stand-in for MTurk",
    },
}


def text(program: str) -> str:
    lines = [f"Usage: {program} COMMAND [OPTIONS]"]
    width = max(len(name) for commands in STAGES.values() for name in commands)
    for stage, commands in STAGES.items():
        lines += ["", stage, *(f"  {name:<{width}}  {line}" for name, line in commands.items())]
    return "\n".join(
        [
            *lines,
            "",
            f"For a command's options: {program} COMMAND --help",
            f"Django's commands work too. To list them: {program} help --commands",
        ]
    )
