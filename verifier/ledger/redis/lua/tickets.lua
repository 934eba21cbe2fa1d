-- What the scripts that write or delete a ticket's keys share.
--
-- No key has a time to live, since Redis's clock may jump. Each is listed in a queue with the time when it is due.
-- There is a queue for each doubling of the wait, so that a week's game does not hold up an hour's.

local LAST_QUEUE = 15
local HOUR_MS = 3600000

local prefix = string.sub(history_key, 1, -#'history' - 1)

local function queue_key(queue)
  return prefix .. 'due:' .. queue
end

-- Takes 'ISSUED_AT_MS REMEMBER_UNTIL_MS STAMP'.
-- Gives the time until which the ticket's writes are kept, or nil if any may be lost or forgotten.
local function keep_until(ticket)
  local issued_at_ms, until_ms, id, at_ms = string.match(ticket, '^(%S+) (%S+) (%x*)%.?(.*)')
  issued_at_ms, until_ms, at_ms = tonumber(issued_at_ms), tonumber(until_ms), tonumber(at_ms)
  if id ~= timeline.id then
    if issued_at_ms < history.trusted_from_ms then return nil end
    local bridge = timeline.bridge
    if id ~= '' and not (bridge and id == bridge[1] and at_ms > bridge[2]) then return nil end
  end
  if expiring and issued_at_ms <= expiring.issued_until_ms and until_ms <= expiring.reached_ms then return nil end
  -- What a later loss must void, however early the clocks of the worker that notices it.
  if at_ms then
    timeline.latest_stamp_ms = math.max(timeline.latest_stamp_ms or 0, at_ms)
    until_ms = at_ms + until_ms - issued_at_ms
  else
    history.unstamped_until_ms = math.max(history.unstamped_until_ms or 0, issued_at_ms + 1)
  end
  return until_ms >= timeline.now_ms and until_ms or nil
end

local scheduled = {}

local function schedule(key, due_ms)
  local _, doublings = math.frexp(math.floor((due_ms - timeline.now_ms) / HOUR_MS))
  local queue = math.min(doublings, LAST_QUEUE)
  local names = scheduled[queue] or {due_ms = due_ms}
  scheduled[queue], names.due_ms = names, math.max(names.due_ms, due_ms)
  names[#names + 1] = string.sub(key, #prefix + 1)
end

local function finish_scheduling(result)
  for queue, names in pairs(scheduled) do
    redis.call('XADD', queue_key(queue), '*', 'due', names.due_ms, 'keys', table.concat(names, ' '))
  end
  return finish(result)
end

local function add_record(record)
  history.at_ms, history.number = math.max(history.at_ms, timeline.now_ms), history.number + 1
  redis.call('XADD', feed_key, record_id(history.at_ms, history.number), 'r', record)
end

local function log_key(ticket_key)
  return ticket_key .. ':log'
end

-- Gives the count and the digest of the moves that were taken.
local function read_log(ticket_key)
  local count, digest = string.match(redis.call('GET', log_key(ticket_key)) or '0:', '^(%d+):(.*)')
  return tonumber(count), digest
end

