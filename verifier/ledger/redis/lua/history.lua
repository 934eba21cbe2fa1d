-- The start of every script: decides whether this Redis still holds every write that was ever answered.
-- Being in the same script as the claim, it leaves no moment in which a loss has happened but is not known.

local FORMAT = 2 -- 1 packed nothing
local ERAS_KEPT = 16
local UNWAITED_MEMORY_S = 10
local FIRST_KEY, FIRST_ARG = 3, 12 -- where each script's own keys and arguments begin

local history_key, feed_key = KEYS[1], KEYS[2]
local wall_ms, wait_replicas, durable, identity = tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3] == '1', ARGV[4]
-- How far the ledger had got when this caller last saw it, and when that was.
local seen_era, seen_writes, seen_at_ms = ARGV[5], tonumber(ARGV[6]), tonumber(ARGV[7])
-- The timeline that it saw, and that timeline's time by now.
local seen_timeline, seen_now_ms = ARGV[8], tonumber(ARGV[9])
-- The latest stamp that it knew of then, and how far that timeline was ahead of Redis's clock.
local seen_stamp_ms, seen_lead_ms = tonumber(ARGV[10]), tonumber(ARGV[11])

local info = redis.call('INFO', 'server', 'replication', 'stats')
local time = redis.call('TIME')

local function field(name)
  local _, colon = string.find(info, '\n' .. name .. ':', 1, true)
  return colon and string.match(info, '^[^\r]*', colon + 1)
end

local run_id, replid, former_replid = field('run_id'), field('master_replid'), field('master_replid2')
local evicted, replicas = tonumber(field('evicted_keys')), tonumber(field('connected_slaves'))
if not (run_id and replid and former_replid and evicted and replicas) then
  return redis.error_reply('ERR INFO in a script: its server, replication or stats section is not available')
end

-- A record's id in the stream is its time and its number.
local function record_id(at_ms, number)
  return string.format('%d-%d', at_ms, number)
end

local function read_record_id(id)
  local at_ms, number = string.match(id, '(%d+)-(%d+)')
  return tonumber(at_ms), tonumber(number)
end

local stored = redis.call('GET', history_key)
local history = stored and cjson.decode(stored)
if history and history.format ~= FORMAT and history.format ~= 1 then
  return redis.error_reply('FORMAT is newer')
end

-- Gives the number of an era's last record and its count of moves taken, or nil if that era is not part of this history.
local function end_of(era)
  if era == history.era then return history.number, history.takes end
  for _, ended in ipairs(history.ended) do
    if ended[1] == era then return ended[2], ended[3] or history.takes end
  end
end

local function new_id(salt)
  return string.sub(redis.sha1hex(table.concat({run_id, time[1], time[2], history_key, salt}, ' ')), 1, 12)
end

local function begin_era()
  history.era = new_id(history.era or '')
end

local function fresh_history()
  local fresh = {format = FORMAT, trusted_from_ms = 0, at_ms = 0, number = 0, takes = 0}
  local last = redis.call('XREVRANGE', feed_key, '+', '-', 'COUNT', 1)[1]
  if last then
    fresh.at_ms, fresh.number = read_record_id(last[1])
  else
    redis.call('DEL', feed_key) -- even an empty stream remembers its last id
  end
  return fresh
end

-- The replication id also changes when a first replica attaches, but then no former id is kept.
local function took_over()
  return replid ~= history.replid and string.find(former_replid, '[^0]') ~= nil
end

-- Gives why writes may be missing now that another process is the master, or nil if none can be.
local function loss_in_handover()
  -- A master that starts from a snapshot shows the ids of a promoted replica, but was never sent a byte.
  local was_replica = tonumber(field('total_net_repl_input_bytes') or 0) > 0
  if was_replica then
    if history.unwaited_until_s then return 'a replica took over, and not every claim had waited for it' end
    if former_replid ~= history.replid then return 'a replica took over that had followed another master' end
  else
    if took_over() then return 'Redis restarted from a snapshot' end
    if identity ~= history.identity then return 'another Redis took over' end
    if not (history.durable and durable) then return 'Redis restarted, and not every write was on disk' end
  end
end

if history then history.takes = history.takes or 0 end

-- Catches what Redis cannot know itself, such as an old backup put in place of its files.
local function lacks_what_was_seen()
  local last, takes = end_of(seen_era)
  if last then return last + takes < seen_writes end
  if seen_era == '' then return false end
  -- The era is gone. That is no news if another caller has already ended the timeline that this one saw.
  return not (history.timeline and string.find(history.timeline.former, seen_timeline, 1, true))
end

local loss
if not history then
  history, loss = fresh_history(), 'Redis was emptied'
elseif run_id ~= history.run_id or took_over() then
  loss = loss_in_handover()
  table.insert(history.ended, 1, {history.era, history.number, history.takes})
  history.ended[ERAS_KEPT + 1] = nil
  begin_era()
end
if not loss and evicted > 0 and evicted ~= history.evicted then loss = 'Redis evicted keys' end
if not loss and lacks_what_was_seen() then loss = 'Redis lacks records that it once had' end
if not loss and history.timeline and not end_of(history.timeline.era) then loss = 'an older verifier found a loss' end
if not loss and DECLARES_LOSS then loss = 'a backup was restored' end
if loss then
  history.trusted_from_ms = math.max(history.trusted_from_ms, wall_ms, seen_at_ms)
  history.ended = {}
  begin_era()
end

history.format, history.run_id, history.replid, history.identity = FORMAT, run_id, replid, identity
history.durable, history.evicted = durable, evicted
-- One verifier that does not wait spoils the promise of those that do, until it has been gone for a while.
if wait_replicas == 0 then
  history.unwaited_until_s = time[1] + UNWAITED_MEMORY_S
elseif history.unwaited_until_s and history.unwaited_until_s < tonumber(time[1]) then
  history.unwaited_until_s = nil
elseif history.unwaited_until_s then
  history.unwaited_until_s = math.min(history.unwaited_until_s, time[1] + UNWAITED_MEMORY_S) -- after a step back
end

