from leaderboard.cli import main

main(prog_name="leaderboard")
