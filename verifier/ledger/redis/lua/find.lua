-- Keys: one for each ticket. Gives the entry of each, or nil.

return finish(redis.call('MGET', unpack(KEYS, FIRST_KEY)))
