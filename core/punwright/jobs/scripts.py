"""Every change to a job, as a Lua script: each is atomic, and harmless when it is repeated.

A script gets the job's keys, then ACTIVE, then any others. Its first argument is the job's id.
"""

# A job has this many chunks under way, so a later job never queues behind all of it.
LANES = 16

_PRELUDE = f"""
local record, rows, items, steps, sent, results, open, settled, active = unpack(KEYS)
local id = table.remove(ARGV, 1)
local function field(name) return redis.call('HGET', record, name) end
local function is_active() return field('state') == 'queued' or field('state') == 'running' end
local function is_open(round, chunk)
    return field('round') == round and redis.call('SISMEMBER', open, chunk) == 1
end
local function finish(state)
    redis.call('HSET', record, 'state', state, 'ended', redis.call('TIME')[1])
    redis.call('UNLINK', steps, sent, open)
    redis.call('HDEL', active, id)
    for i = 1, 8 do redis.call('EXPIRE', KEYS[i], field('retention')) end
end
local function open_more()
    local opened, next, chunks = {{}}, tonumber(field('next')), tonumber(field('chunks'))
    while next < chunks and redis.call('SCARD', open) < {LANES} do
        if redis.call('HEXISTS', settled, next) == 0 then
            redis.call('SADD', open, next)
            table.insert(opened, next)
        end
        next = next + 1
    end
    redis.call('HSET', record, 'next', next)
    if redis.call('SCARD', open) == 0 then finish('succeeded') end
    return opened
end
local function begin()
    redis.call('HSET', record, 'state', 'queued', 'next', 0)
    redis.call('HDEL', record, 'error', 'started', 'ended')
    redis.call('HINCRBY', record, 'round', 1)
    redis.call('HSET', active, id, field('result_bytes'))
    for i = 1, 8 do redis.call('PERSIST', KEYS[i]) end
    return open_more()
end
"""

COMMIT = (
    _PRELUDE
    + """
local staged_rows, staged_items, index = unpack(KEYS, 10)
if redis.call('EXISTS', record) == 1 then return {} end
redis.call('RENAME', staged_rows, rows)
if redis.call('EXISTS', staged_items) == 1 then redis.call('RENAME', staged_items, items) end
redis.call('ZADD', index, table.remove(ARGV, 1), id)
redis.call('HSET', record, unpack(ARGV))
return begin()
"""
)

START_STEP = (
    _PRELUDE
    + """
local round, chunk, step = unpack(ARGV)
if not is_open(round, chunk) or redis.call('HEXISTS', steps, step) == 1 then return 0 end
if field('state') == 'queued' then
    local time = redis.call('TIME')
    local now = time[1] + time[2] / 1e6
    redis.call('HSET', record, 'state', 'running', 'started', now, 'done_at_start', field('done'))
end
return 1
"""
)

MARK_SENT = (
    _PRELUDE
    + """
local round, chunk, step, ticket = unpack(ARGV)
if is_open(round, chunk) and redis.call('HEXISTS', steps, step) == 0 then
    redis.call('HSET', sent, step, ticket)
end
"""
)

PUT_STEP = (
    _PRELUDE
    + """
local round, chunk, step, value = unpack(ARGV)
if is_open(round, chunk) then
    redis.call('HSETNX', steps, step, value)
    redis.call('HDEL', sent, step)
end
"""
)

PUT_RESULTS = (
    _PRELUDE
    + """
local round, chunk, value, retryable, counts = unpack(ARGV, 1, 5)
if not is_open(round, chunk) then return {} end
redis.call('HSET', results, chunk, value)
redis.call('HSET', settled, chunk, retryable)
redis.call('SREM', open, chunk)
for i = 6, #ARGV do redis.call('HDEL', steps, ARGV[i]) end
for name, n in pairs(cjson.decode(counts)) do redis.call('HINCRBY', record, name, n) end
local share_left = 1 - field('done') / field('total')
redis.call('HSET', active, id, math.floor(field('result_bytes') * share_left))
return open_more()
"""
)

PIN = (
    _PRELUDE
    + """
if is_active() then redis.call('HSETNX', record, ARGV[1], ARGV[2]) end
return field(ARGV[1]) or ARGV[2]
"""
)

END = (
    _PRELUDE
    + """
if is_active() then
    redis.call('HSET', record, 'error', ARGV[2])
    finish(ARGV[1])
end
"""
)

RETRY = (
    _PRELUDE
    + """
if is_active() or not field('state') then return false end
local chunks = redis.call('HGETALL', settled)
for i = 1, #chunks, 2 do
    if chunks[i + 1] ~= '0' then
        redis.call('HDEL', settled, chunks[i])
        redis.call('HINCRBY', record, 'done', -chunks[i + 1])
        redis.call('HINCRBY', record, 'failed', -chunks[i + 1])
    end
end
return begin()
"""
)
