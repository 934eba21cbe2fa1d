-- Arguments: how long records are kept, in ms; this verifier's own --keep-feed; how long such a wish is kept, in ms;
-- how long unread records are kept, in ms.
-- Gives Redis's clock, the moment from which tickets are trusted, and the wishes as JSON.

local MOST_RECORDS, MOST_KEYS, STEP = 20000, 20000, 32

local keep_ms, own_wish, wish_kept_ms = tonumber(ARGV[FIRST_ARG]), ARGV[FIRST_ARG + 1], tonumber(ARGV[FIRST_ARG + 2])
local unread_from_ms = timeline.now_ms - ARGV[FIRST_ARG + 3]

local function oldest_id_to_keep()
  local at_ms, number = timeline.now_ms - keep_ms, 0
  for name, reader in pairs(history.readers or {}) do
    local needs_ms, needs_number = reader.at_ms, reader.number + 1
    if needs_ms < unread_from_ms then needs_ms, needs_number = unread_from_ms, 0 end
    if reader.heard_at_ms < unread_from_ms then
      history.readers[name] = nil
    elseif needs_ms < at_ms or (needs_ms == at_ms and needs_number < number) then
      at_ms, number = needs_ms, needs_number
    end
  end
  return record_id(math.max(0, at_ms), number)
end

local function trim_feed()
  local oldest_id = oldest_id_to_keep()
  -- Only a rough trim takes a limit, and without one a large backlog would stall Redis.
  if redis.call('XTRIM', feed_key, 'MINID', '~', oldest_id, 'LIMIT', MOST_RECORDS) < MOST_RECORDS / 2 then
    redis.call('XTRIM', feed_key, 'MINID', oldest_id)
  end
end

-- Deletes the keys that are due at the head of a queue, and gives how many they were.
local function forget_some(queue)
  local keys, last_id = {}, nil
  for _, item in ipairs(redis.call('XRANGE', queue, '-', '+', 'COUNT', STEP)) do
    if tonumber(item[2][2]) >= timeline.now_ms then break end
    for name in string.gmatch(item[2][4], '%S+') do keys[#keys + 1] = prefix .. name end
    last_id = item[1]
  end
  if last_id then
    -- A ticket is void from the time that deleted its entry, so that time is stored first.
    finish()
    redis.call('DEL', unpack(keys))
    local at_ms, number = read_record_id(last_id)
    redis.call('XTRIM', queue, 'MINID', record_id(at_ms, number + 1))
  end
  return #keys
end

local function exchange_wishes()
  local key = prefix .. 'retention'
  local wishes = cjson.decode(redis.call('GET', key) or '{}')
  for wish, at_ms in pairs(wishes) do
    if at_ms > timeline.now_ms or at_ms <= timeline.now_ms - wish_kept_ms then wishes[wish] = nil end
  end
  wishes[own_wish] = timeline.now_ms
  wishes = cjson.encode(wishes)
  redis.call('SET', key, wishes)
  return wishes
end

-- A Redis that lacks these should fail at the start, not at the first request that needs them.
redis.call('MGET', prefix .. 'none')
redis.call('DEL', prefix .. 'none')

trim_feed()
local keys_left = MOST_KEYS
for queue = 0, LAST_QUEUE do
  repeat
    local forgotten = forget_some(queue_key(queue))
    keys_left = keys_left - forgotten
  until forgotten == 0 or keys_left <= 0
end
return finish({redis_ms, history.trusted_from_ms, exchange_wishes()})
