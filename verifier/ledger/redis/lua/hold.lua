-- Arguments: a reader's name; how many readers are kept; the era ('' for none), number and time of its position.
-- Notes the position. Gives whether it shows that this Redis has lost records.

local name, most_readers, era = ARGV[FIRST_ARG], tonumber(ARGV[FIRST_ARG + 1]), ARGV[FIRST_ARG + 2]
local number, at_ms = tonumber(ARGV[FIRST_ARG + 3]), tonumber(ARGV[FIRST_ARG + 4])

history.readers = history.readers or {}
local readers, noted, last = history.readers, history.readers[name], end_of(era)

if era ~= '' and not last then
  -- The reader got further, in an era that is unknown here, and all that Redis knows of since is a clean restart.
  return finish(noted ~= nil and noted.era ~= history.era and end_of(noted.era) ~= nil and number > noted.number)
end
if last and number > last then return finish(true) end

readers[name] = {era = history.era, number = number, at_ms = at_ms, heard_at_ms = timeline.now_ms}
local count, quietest = 0, nil
for other, reader in pairs(readers) do
  count = count + 1
  if other ~= name and not (quietest and readers[quietest].heard_at_ms <= reader.heard_at_ms) then quietest = other end
end
if count > most_readers then readers[quietest] = nil end
return finish(false)
