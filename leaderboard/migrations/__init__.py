"""How the tables came to be as they are: one ordered list, which a new database goes through too.

A step imports nothing of ours from outside this folder, and never changes once it is released. Where it needs
today's code, it only asks for catch-up work, which `leaderboard/schema.py` does after the last step.
"""

from leaderboard.migrations import (
    step1_boards,
    step2_any_game,
    step3_privacy,
    step4_names,
    step5_matches,
    step6_pages,
    step7_boards,
    step8_size,
)

STEPS = (
    step1_boards.run,
    step2_any_game.run,
    step3_privacy.run,
    step4_names.run,
    step5_matches.run,
    step6_pages.run,
    step7_boards.run,
    step8_size.run,
)

# Releases 0.1 and 0.2 stored a version for each group of tables. These are their rows, by the steps they had.
RELEASED = {
    1: dict.fromkeys(("entries", "feed", "players", "noku", "beads"), 1),
    2: {
        **dict.fromkeys(("log", "log history", "tallies", "players", "passes", "boards", "meetings"), 1),
        **dict.fromkeys(("outages", "solo", "matches", "folders", "events", "tournaments", "moderation"), 1),
        "entries": 3,
        "feed": 2,
        "ratings": 2,
        "noku": 2,
        "beads": 2,
    },
}
