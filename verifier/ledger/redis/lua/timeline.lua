-- Follows history.lua in every script: keeps the ledger's own time, which timeline.py explains.

local LONGEST_GAP_MS = 5000
local FORMER_KEPT = 16

local redis_ms = time[1] * 1000 + math.floor(time[2] / 1000)
local timeline = history.timeline

local function first_time()
  if seen_timeline ~= '' then return seen_now_ms end
  if history.at_ms == 0 then return wall_ms end
  -- There are records already, and a clock that is fast just now must not make them old.
  return math.min(wall_ms, loss and history.at_ms or math.max(history.at_ms, redis_ms))
end

if timeline then
  local gap_ms = redis_ms - timeline.redis_ms
  if gap_ms > 0 and gap_ms <= LONGEST_GAP_MS then timeline.now_ms = timeline.now_ms + gap_ms end
else
  timeline = {now_ms = first_time(), former = '', number = loss and history.number or 0}
end

if loss or not timeline.id then
  timeline.former = string.sub(seen_timeline .. (timeline.id or '') .. timeline.former, 1, 12 * FORMER_KEPT)
  timeline.id, timeline.bridge = new_id(timeline.former), nil
  if seen_timeline ~= '' then
    -- The caller read its time before it sent this script, and a ticket may have been used since.
    timeline.bridge = {seen_timeline, math.max(seen_now_ms, redis_ms + seen_lead_ms)}
    timeline.now_ms = math.max(timeline.now_ms, seen_now_ms)
  end
end
if timeline.bridge and timeline.bridge[1] == seen_timeline then
  timeline.bridge[2] = math.max(timeline.bridge[2], seen_stamp_ms)
end

-- Records that this code did not count were stored by 0.1, whose entries expire by Redis's clock. So note how
-- new such a ticket can be, and how far that clock has ever got.
if timeline.number ~= history.number then
  timeline.expiring = timeline.expiring or {skew_ms = redis_ms - wall_ms, reached_ms = 0}
  timeline.expiring.issued_until_ms = history.at_ms
end
local expiring = timeline.expiring
if expiring then expiring.reached_ms = math.max(expiring.reached_ms, redis_ms - expiring.skew_ms) end

history.timeline, timeline.era, timeline.redis_ms = timeline, history.era, redis_ms

-- Every script ends here. Even a read writes, because WAIT covers only what precedes its connection's last write.
local function finish(result)
  timeline.number = history.number
  redis.call('SET', history_key, cjson.encode(history))
  local reported = (stored or seen_era ~= '') and loss or false
  local times = {timeline.now_ms, redis_ms, timeline.latest_stamp_ms or 0, history.unstamped_until_ms or 0}
  return {history.era, history.number, history.takes, timeline.id, times, reported, result}
end

if replicas < wait_replicas then
  return finish(redis.error_reply('NOREPLICAS Fewer replicas are connected than --redis-wait asks for.'))
end

