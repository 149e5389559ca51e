-- The calls of `Registry`, in mod.rs, of the depot, in depot.rs, and of the mailboxes, in ../mail.rs.
-- ARGV is the call's name, the lease in milliseconds, and its arguments.

-- The number is the version of everything that is kept here. Relays of different versions do not see each other.
local ROOT = "warpback:1:"
-- The keys are a stored format, so they keep their spelling.
local RELAYS, RECORDS, WRITTEN = ROOT .. "relays", ROOT .. "records", ROOT .. "written"
local STATUS, LEASE, SLOT = ROOT .. "bulletin:", ROOT .. "lease:", ROOT .. "place:"
local DEPOSIT, EPOCH, MOVING, PARKED = ROOT .. "deposit:", ROOT .. "epoch:", ROOT .. "moving", ROOT .. "parked"
-- The size of each parked room, and their sum.
local PARKED_SIZES, PARKED_BYTES = ROOT .. "parked-sizes", ROOT .. "parked-bytes"
-- A relay that has been down for longer than this may resume a copy of a room that has moved on.
local EPOCH_SECONDS = 7 * 24 * 60 * 60
-- Past either of these, the parked room that would expire first is dropped.
local MAX_PARKED, MAX_PARKED_BYTES = 20000, 64 * 1024 * 1024
local MAILBOX, MAX_LETTERS = ROOT .. "mailbox:", 256
local lease_ms = ARGV[2]
local calls = {}

function calls.heartbeat(me, status)
  local was_known = redis.call("EXISTS", STATUS .. me)
  redis.call("SET", STATUS .. me, status, "PX", lease_ms)
  redis.call("SADD", RELAYS, me)
  local lost, statuses = {}, {}
  for at = 5, #ARGV do
    local holder = redis.call("GET", LEASE .. ARGV[at])
    if holder and holder ~= me then
      table.insert(lost, at - 5)
    else
      redis.call("SET", LEASE .. ARGV[at], me, "PX", lease_ms)
    end
  end
  for _, relay in ipairs(redis.call("SMEMBERS", RELAYS)) do
    local bytes = redis.call("GET", STATUS .. relay)
    if bytes then
      table.insert(statuses, { relay, math.max(0, redis.call("PTTL", STATUS .. relay)), bytes })
    else
      redis.call("SREM", RELAYS, relay)
    end
  end
  return { was_known, lost, statuses }
end

local function take_slot(name, first, beyond)
  local slot = math.max(first, tonumber(redis.call("GET", SLOT .. name) or 0))
  return slot < beyond and redis.call("SET", SLOT .. name, slot + 1, "PX", lease_ms)
end

-- A request is four arguments, of which the last three may be empty.
function calls.claim(me, excluded_lines)
  local excluded = { [""] = true }
  for holder in excluded_lines:gmatch("[^\n]+") do
    excluded[holder] = true
  end
  for at = 5, #ARGV, 4 do
    local name, relay, first, beyond = ARGV[at], ARGV[at + 1], tonumber(ARGV[at + 2]), tonumber(ARGV[at + 3])
    local held = redis.call("GET", LEASE .. name)
    local holder = held or relay
    if not excluded[holder] and (not first or take_slot(name, first, beyond)) then
      if not held or holder == me then
        redis.call("SET", LEASE .. name, holder, "PX", lease_ms)
      end
      return { (at - 5) / 4, holder }
    end
  end
end

function calls.release(me)
  for at = 4, #ARGV do
    if redis.call("GET", LEASE .. ARGV[at]) == me then
      redis.call("DEL", LEASE .. ARGV[at])
    end
  end
end

function calls.exchange(seen, page)
  for at = 5, #ARGV, 2 do
    if tonumber(redis.call("ZSCORE", WRITTEN, ARGV[at]) or 0) <= tonumber(seen) then
      redis.call("HSET", RECORDS, ARGV[at], ARGV[at + 1])
      redis.call("ZADD", WRITTEN, redis.call("INCR", ROOT .. "writes"), ARGV[at])
    end
  end
  local newer, records = redis.call("ZRANGEBYSCORE", WRITTEN, "(" .. seen, "+inf", "WITHSCORES", "LIMIT", 0, page), {}
  for at = 1, #newer, 2 do
    table.insert(records, { newer[at], redis.call("HGET", RECORDS, newer[at]) or "" })
  end
  return { tonumber(newer[#newer] or seen), records }
end

-- The depot's own copy is asked too, because Redis may have lost the epochs and been given that again.
local function is_newest(name, id, epoch)
  local there = redis.call("HMGET", DEPOSIT .. name, "id", "epoch")
  local newest = math.max(redis.call("GET", EPOCH .. id) or 0, there[1] == id and there[2] or 0)
  return newest <= tonumber(epoch)
end

local function is_free_for(me, name)
  return (redis.call("GET", LEASE .. name) or me) == me
end

local function drop_deposit(name)
  redis.call("DEL", DEPOSIT .. name)
  redis.call("SREM", MOVING, name)
  if redis.call("ZREM", PARKED, name) == 1 then
    redis.call("DECRBY", PARKED_BYTES, redis.call("HGET", PARKED_SIZES, name) or 0)
    redis.call("HDEL", PARKED_SIZES, name)
  end
end

local function park(name, size, seconds)
  redis.call("ZADD", PARKED, redis.call("TIME")[1] + seconds, name)
  redis.call("HSET", PARKED_SIZES, name, size)
  redis.call("INCRBY", PARKED_BYTES, size)
  for count = redis.call("ZCARD", PARKED), 1, -1 do
    if count <= MAX_PARKED and tonumber(redis.call("GET", PARKED_BYTES)) <= MAX_PARKED_BYTES then
      break
    end
    drop_deposit(redis.call("ZRANGE", PARKED, 0, 0)[1])
  end
end

function calls.deposit(me, name)
  local id, epoch, bytes, heir, seconds = ARGV[5], ARGV[6], ARGV[7], ARGV[8], tonumber(ARGV[9])
  if not is_newest(name, id, epoch) then
    return 0
  end
  drop_deposit(name)
  redis.call("HSET", DEPOSIT .. name, "id", id, "epoch", epoch, "bytes", bytes)
  redis.call("EXPIRE", DEPOSIT .. name, seconds)
  if heir == "" then
    park(name, #bytes, seconds)
  else
    redis.call("SADD", MOVING, name)
    if is_free_for(me, name) then
      redis.call("SET", LEASE .. name, heir, "PX", lease_ms)
    end
  end
  return 1
end

function calls.withdraw(me, name)
  local id, epoch, bytes = unpack(redis.call("HMGET", DEPOSIT .. name, "id", "epoch", "bytes"))
  if not id or not is_free_for(me, name) then
    return nil
  end
  drop_deposit(name)
  if is_newest(name, id, epoch) then
    redis.call("SET", EPOCH .. id, epoch + 1, "EX", EPOCH_SECONDS)
    redis.call("SET", LEASE .. name, me, "PX", lease_ms)
    return { id, epoch + 1, bytes }
  end
end

function calls.reclaim(me, name)
  local id, epoch = ARGV[5], ARGV[6]
  if not is_newest(name, id, epoch) then
    return 0
  end
  if redis.call("HGET", DEPOSIT .. name, "id") == id then
    -- An heir that has not come for the room must not keep its lease.
    if redis.call("SISMEMBER", MOVING, name) == 1 then
      redis.call("SET", LEASE .. name, me, "PX", lease_ms)
    end
    drop_deposit(name)
  end
  return 1
end

function calls.find_deposit()
  for at = 3, #ARGV do
    if redis.call("EXISTS", DEPOSIT .. ARGV[at]) == 1 then
      return at - 3
    end
  end
end

function calls.inheritance(me)
  local names = {}
  for _, name in ipairs(redis.call("SMEMBERS", MOVING)) do
    if redis.call("EXISTS", DEPOSIT .. name) == 0 then
      drop_deposit(name)
    elseif is_free_for(me, name) then
      table.insert(names, name)
    end
  end
  return names
end

function calls.send(relay, letter)
  redis.call("RPUSH", MAILBOX .. relay, letter)
  redis.call("LTRIM", MAILBOX .. relay, -MAX_LETTERS, -1)
  redis.call("PEXPIRE", MAILBOX .. relay, lease_ms)
end

function calls.collect(me)
  local letters = redis.call("LRANGE", MAILBOX .. me, 0, -1)
  if #letters > 0 then
    redis.call("DEL", MAILBOX .. me)
  end
  return letters
end

return calls[ARGV[1]](ARGV[3], ARGV[4])
