"""In a knockout of up to four, a player who lost their first game gets the honour of their place too."""

from sqlalchemy import Connection

from leaderboard.migrations.sql import run_script

SCRIPT = """
UPDATE tournament_entrants
SET medal = (SELECT rounds + 1 FROM tournaments WHERE id = tournament_entrants.tournament)
WHERE medal IS NULL AND status != 'removed' AND wallet NOT IN (SELECT subject FROM hidden)
AND tournament IN (
    SELECT id FROM tournaments
    WHERE format = 'knockout' AND phase = 'finished' AND rounds <= 2 AND NOT honours_by_place_alone
    AND 'tournament:' || id NOT IN (SELECT subject FROM hidden)
    AND (maker IS NULL OR 4 <= (
        SELECT count(*) FROM tournament_entrants AS field
        WHERE field.tournament = tournaments.id AND EXISTS (
            SELECT 1 FROM tournament_pairings AS game
            WHERE game.tournament = field.tournament AND game.played
            AND field.wallet IN (game.first, game.second)))))
AND EXISTS (
    SELECT 1 FROM tournament_pairings AS game
    WHERE game.tournament = tournament_entrants.tournament AND game.played
    AND tournament_entrants.wallet IN (game.first, game.second)
    AND NOT EXISTS (SELECT 1 FROM hidden WHERE subject = game.ticket_id))
"""


def run(db: Connection) -> None:
    run_script(db, SCRIPT)
