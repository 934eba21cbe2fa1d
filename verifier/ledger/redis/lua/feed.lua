-- Arguments: the era ('' for the oldest record kept), number and time of a position; most records; most bytes;
-- the size of a record that is too long to send.
-- Gives the position's number and time, and the records after it, each with its time.
-- If some were trimmed, gives how many. Gives nil if the position is not one of this history.

local era = ARGV[FIRST_ARG]
local number, at_ms = tonumber(ARGV[FIRST_ARG + 1]), tonumber(ARGV[FIRST_ARG + 2])
local records_left, bytes_left = tonumber(ARGV[FIRST_ARG + 3]), tonumber(ARGV[FIRST_ARG + 4])
local long_bytes = tonumber(ARGV[FIRST_ARG + 5])

if era == '' then
  local oldest = redis.call('XRANGE', feed_key, '-', '+', 'COUNT', 1)[1]
  at_ms, number = history.at_ms, history.number
  if oldest then
    at_ms, number = read_record_id(oldest[1])
    number = number - 1
  end
elseif number > (end_of(era) or -1) then
  return finish(false)
end

local records, last_id = {}, record_id(at_ms, number)
while number + #records < history.number and records_left > 0 and bytes_left > 0 do
  -- One at a time, since any of them may be megabytes long.
  local item = redis.call('XRANGE', feed_key, '(' .. last_id, '+', 'COUNT', 1)[1]
  if not item then return finish(history.number - number) end
  local item_at_ms, item_number = read_record_id(item[1])
  local missed = item_number - number - #records - 1
  if missed ~= 0 then return finish(missed > 0 and missed) end
  local record = item[2][2]
  records[#records + 1] = {item_at_ms, #record < long_bytes and record}
  last_id, records_left, bytes_left = item[1], records_left - 1, bytes_left - #record
end
return finish({number, at_ms, records})
