-- Argument: the time from which records are kept. Tickets expire by themselves.

local MOST_RECORDS = 20000

-- Only a rough trim takes a limit, and without one a large backlog would stall Redis.
local keep_from_ms = ARGV[FIRST_ARG]
if redis.call('XTRIM', feed_key, 'MINID', '~', keep_from_ms, 'LIMIT', MOST_RECORDS) < MOST_RECORDS / 2 then
  redis.call('XTRIM', feed_key, 'MINID', keep_from_ms)
end
return finish(true)
